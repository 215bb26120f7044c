// When each unit works, and for which layer.

function simulatedSpans(layers) {
  let end = 0;
  return layers.map(({measured, index}) => [end, end += measured.cycles, index]);
}

function drawTimeline(report, width) {
  const {layers, timeline} = report;
  const rows = [
    {name: 'Weights', spans: timeline.constants}, {name: 'Load', spans: timeline.load},
    {name: 'Compute', spans: timeline.compute, showsBound: true}, {name: 'Store', spans: timeline.store},
    ...report.simulation ? [{name: 'Simulated', spans: simulatedSpans(layers), showsBound: true}] : [],
  ];
  const pitch = 28;
  const bottom = rows.length * pitch;
  const x = linearScale(0, Math.max(report.estimated_cycles, report.measuredCycles ?? 0), 68, width - 14);
  const bars = rows.map(({name, spans, showsBound}, row) => {
    const paths = layers.map(() => '');
    for (const [start, end, layer] of spans) paths[layer] += boxPath(x(start), x(end), row * pitch + 4, pitch - 8);
    return [label(0, row * pitch + 18, name), layers.map(({index, bound}) => paths[index] &&
      svg(`path.mark.${showsBound ? bound : 'transfer'}${index % 2 ? '.odd' : ''}`, {'data-layer': index, d: paths[index]}))];
  });
  const strips = layers.map(layer => layerStrip(layer, x(layer.start), x(layer.end), 0, bottom));
  return {height: bottom + 38, marks: [xAxis(x, 0, bottom, 'Cycles'), strips, bars]};
}

const timelineCard = report => card('timeline', 'Timeline of one frame',
  note("The compiler's estimate", report.simulation && ", above each layer's simulated cycles",
       '. Point at a layer in any picture to identify it; click to keep it.'),
  picture('Activity of each unit against cycles', width => drawTimeline(report, width)),
  legend(...boundKeys, ['transfer', 'Transfer']));
