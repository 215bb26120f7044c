// Where the frame's cycles go, which layers lose the most, and which options would gain.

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

// Older reports have no `speed`.
function speedFindings({speed, peakMacs, estimated_cycles: cycles}) {
  if (!speed) return [];
  const {kinds, floors, options} = speed;
  const optionText = ({option, value, left_out: leftOut}) => `${leftOut ? 'without ' : ''}--${option}${value ? ` ${value}` : ''}`;
  return [
    html('p', {id: 'floors'}, `The array alone needs ${count(floors.array)} cycles for the MACs. The bus alone needs `,
         `${count(floors.bus)} to move the parameters, inputs and outputs once.`),
    html('div', {id: 'kinds'}, table(kinds, [
      textColumn('Kind', total => total.kind),
      numberColumn('Layers', total => total.layers),
      numberColumn('Cycles, est.', total => total.estimated_cycles),
      numberColumn('Of frame', total => total.estimated_cycles / cycles, percent),
      numberColumn('MAC use', total => (total.macs ? total.macs / peakMacs / total.estimated_cycles : null), percent),
    ])),
    options.length > 0 && html('div', {id: 'gains'}, table(options, [
      textColumn('Options that gain most', optionText, code),
      numberColumn('Cycles, est.', option => option.estimated_cycles),
      numberColumn('Times as fast', option => option.speedup, gain => gain.toFixed(2)),
    ])),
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
    speedFindings(report),
    table(largest(layers, lost, shortlistLength), [
      layerColumn('Layers that lose most', layer => layer),
      textColumn('Bound', boundText),
      numberColumn('Cycles beyond MACs, est.', lost),
      numberColumn('Of frame', layer => lost(layer) / report.estimated_cycles, percent),
    ], layer => layer.index));
}
