// How the noise of quantization grows along the network.

function drawSqnr(report, layers, width) {
  const values = layers.map(layer => layer.sqnr_db);
  const [top, bottom] = [24, 270];
  const x = linearScale(-0.5, report.layers.length - 0.5, 44, width - 14);
  const y = linearScale(Math.min(0, least(values) - 3), Math.max(0, most(values)) + 3, bottom, top, 30);
  const r = Math.max(1.5, Math.min(4, (x(1) - x(0)) / 2));
  return {height: bottom + 38, marks: [
    xAxis(x, top, bottom, 'Layer'), yAxis(y, x.from, x.to, 'dB'),
    layers.map(layer => layerStrip(layer, x(layer.index - 0.5), x(layer.index + 0.5), top, bottom)),
    svg('polyline.line', {points: layers.map(layer => `${x(layer.index)},${y(layer.sqnr_db)}`).join(' ')}),
    layers.map(layer => svg(`circle.mark.${layer.output_bits > 8 ? 'wide' : 'compute'}`,
                            {'data-layer': layer.index, cx: x(layer.index), cy: y(layer.sqnr_db), r})),
  ]};
}

function sqnrCard(report) {
  const layers = report.layers.filter(layer => layer.sqnr_db != null);
  if (layers.length === 0) return card('depth', 'SQNR by depth', note('No layer has a finite, known SQNR.'));
  return card('depth', 'SQNR by depth',
    note("Each layer's result against its value in floating point, with the noise of all the layers before it. ",
         'Layers that are exact or not measured have no dot.'),
    picture('SQNR of each layer', width => drawSqnr(report, layers, width)),
    legend(['compute', '8-bit result'], ['wide', '16-bit result']));
}
