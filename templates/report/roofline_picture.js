// Each layer's speed against its arithmetic intensity, under the limits of the array and of DRAM.

function drawRoofline(report, layers, width) {
  const {peakMacs, board: {dram_bytes_per_cycle: bandwidth}} = report;
  const intensity = layer => layer.macs / Math.max(1, layer.dramBytes);
  const speed = (layer, cycles) => layer.macs / Math.max(1, cycles);
  const ridge = peakMacs / bandwidth;
  const intensities = [ridge, ...layers.map(intensity)];
  const speeds = layers.flatMap(layer => [layer.estimated_cycles, layer.measured?.cycles].filter(Boolean).map(cycles => speed(layer, cycles)));
  const lowest = least(intensities) / 2;
  const [top, bottom] = [24, 270];
  const x = logScale(lowest, most(intensities) * 2, 44, width - 14);
  const y = logScale(least([...speeds, lowest * bandwidth, peakMacs / 10]) / 1.3, most([...speeds, peakMacs]) * 1.6, bottom, top);
  const dots = largest(layers, layer => layer.estimated_cycles, layers.length).map(layer => {
    const r = 3 + 14 * Math.sqrt(layer.estimated_cycles / report.estimated_cycles);
    const dot = (kind, cycles) =>
      svg(`circle.${kind}`, {'data-layer': layer.index, cx: x(intensity(layer)), cy: y(speed(layer, cycles)), r});
    return [dot(`mark.dot.${layer.bound}`, layer.estimated_cycles), layer.measured?.cycles > 0 && dot('ring', layer.measured.cycles)];
  });
  return {height: bottom + 38, marks: [
    xAxis(x, top, bottom, 'MACs for each byte to or from DRAM'), yAxis(y, x.from, x.to, 'MACs a cycle'),
    svg('path.line', {d: `M${x.from} ${y(lowest * bandwidth)}L${x(ridge)} ${y(peakMacs)}H${x.to}`}), dots,
  ]};
}

function rooflineCard(report) {
  const layers = report.layers.filter(layer => layer.macs > 0);
  if (layers.length === 0) return card('roofline', 'Roofline', note('No layer has MACs.'));
  return card('roofline', 'Roofline',
    note(`The roof is ${count(report.board.dram_bytes_per_cycle)} bytes and ${count(report.peakMacs)} MACs a cycle. `,
         'Dots are estimates, larger for longer layers. A layer whose weights were fetched early can lie above the slope.'),
    picture('MACs a cycle against MACs a byte', width => drawRoofline(report, layers, width)),
    legend(...boundKeys, report.simulation && ['ring', 'Simulated']));
}
