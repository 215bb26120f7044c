// The fused graph, one layer a row in the order of the schedule, so that it stays legible at any length.

// A tensor that only passes to the next layer runs along the spine, track 0. Any other takes the nearest free track.
function graphTracks(tensors) {
  const links = tensors.map(tensor => ({tensor, rows: [...tensor.writers, ...tensor.readers].map(layer => layer.index)}))
    .filter(({rows}) => most(rows) > least(rows))
    .map(link => ({...link, first: least(link.rows), last: most(link.rows)}));
  const tracks = [];
  for (const link of links.sort((a, b) => (a.last - a.first) - (b.last - b.first))) {
    const isFree = track => (tracks[track] ?? []).every(other => other.last <= link.first || other.first >= link.last);
    link.track = link.last - link.first === 1 ? 0 : 1;
    while (!isFree(link.track)) ++link.track;
    (tracks[link.track] ??= []).push(link);
  }
  return {links, trackCount: Math.max(1, tracks.length)};
}

function drawGraph({layers, tensors}, width) {
  const pitch = 26;
  const characterWidth = 7;
  const {links, trackCount} = graphTracks(tensors);
  const gap = Math.min(11, width / 4 / trackCount);
  const spine = 4 + gap * trackCount;
  const y = row => (row + 0.5) * pitch;
  const lines = links.map(({tensor, rows, first, last, track}) => {
    const x = spine - gap * track;
    // A branch leaves a writer downwards, and enters a reader from above.
    const bend = row => (row === first || (row < last && tensor.writers.includes(layers[row])) ? 10 : -10);
    const branches = rows.map(row => `M${spine} ${y(row)}Q${x} ${y(row)} ${x} ${y(row) + bend(row)}`);
    return svg(`path.link.${tensor.place === 'chip' ? 'chip' : 'dram'}`, {d: `M${x} ${y(first) + 10}V${y(last) - 10}${branches.join('')}`});
  });
  const rows = layers.map(layer => {
    const baseline = y(layer.index) + 4;
    const shape = width < 480 ? '' : shapeText(layer.shape);
    const heading = `${layer.index} ${layer.kind} `;
    const room = Math.floor((width - spine - 24) / characterWidth) - heading.length - shape.length;
    const nodes = layer.nodes.map(node => node.slice(node.lastIndexOf('/') + 1)).join(' + ');
    const fused = layer.nodes.length > 1 && layerName(layer).length + nodes.length + 3 <= room ? ` · ${nodes}` : '';
    return svg('g', {'data-layer': layer.index},
      svg('circle.node', {cx: spine, cy: y(layer.index), r: 4}),
      svg('text', {x: spine + 12, y: baseline}, svg('tspan', {}, heading), shortened(layerName(layer), Math.max(4, room)), fused),
      label(width - 6, baseline, shape, 'end'));
  });
  const strips = layers.map(layer => layerStrip(layer, 0, width, layer.index * pitch, (layer.index + 1) * pitch));
  return {height: layers.length * pitch, marks: [strips, lines, rows]};
}

const graphCard = report => card('graph', 'Fused graph',
  note('A dot is a layer, and a line is a tensor. Layers that write or read parts of one tensor, as in a concat, share its line.'),
  html('div.scroll', {}, picture('Layers and the tensors between them', width => drawGraph(report, width))),
  legend(...placeKeys));
