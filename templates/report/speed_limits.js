// Where the frame's cycles go, and which layers lose the most.

const shortlistLength = 5;
const waitNames = {weight_wait: 'weights', load_wait: 'loads', store_wait: 'stores', bank_wait: 'banks'};

function cycleShares({layers, macs, peakMacs, estimated_cycles: cycles}) {
  const busy = sum(layers, layer => layer.compute_cycles) / cycles;
  const useful = macs / peakMacs / cycles;
  return [
    {kind: 'compute', name: "The model's MACs", share: useful,
     verdict: ['The size of the array bounds the speed. ', code('analyze --sweep'), ' shows what other arrays give.']},
    {kind: 'overhead', name: 'Other compute', share: Math.max(0, busy - useful),
     verdict: 'Work that does not fill the array bounds the speed: few channels, lane layers, 16-bit operands or small tiles.'},
    {kind: 'dram', name: 'Waiting for memory', share: Math.max(0, 1 - busy),
     verdict: 'Memory bounds the speed: the array waits for DRAM, so a larger one would gain little.'},
  ];
}

function speedLimits(report) {
  const {layers, simulation} = report;
  const shares = cycleShares(report);
  const lost = layer => Math.max(0, Math.round(layer.estimated_cycles - layer.macs / report.peakMacs));
  const waits = simulation && Object.entries(waitNames).map(([key, name]) =>
    `${name} ${percent(sum(simulation.layers, layer => layer[key]) / simulation.cycles.at(-1))}`);
  return card('speed', 'What bounds the speed',
    html('p', {}, largest(shares, part => part.share, 1)[0].verdict),
    html('div.bar', {}, shares.map(({kind, share}) => html(`i.${kind}`, {style: `width:${percent(share)}`}))),
    legend(...shares.map(({kind, name, share}) => [kind, `${name} ${percent(share)}`])),
    note(`Estimated shares of the frame. DRAM bounds ${layers.filter(layer => layer.bound === 'dram').length} of `,
         `${counted(layers.length, 'layer')}.`, waits && ` Simulated waits: ${waits.join(', ')}.`),
    table(largest(layers, lost, shortlistLength), [
      layerColumn('Layers that lose most', layer => layer),
      textColumn('Bound', boundText),
      numberColumn('Cycles beyond MACs, est.', lost),
      numberColumn('Of frame', layer => lost(layer) / report.estimated_cycles, percent),
    ], layer => layer.index));
}
