// Which addresses hold a live tensor at each time.

// Regions differ in size a thousandfold, so each has a band with a scale of its own.
function memoryBands(report) {
  const heights = {input: 12, output: 12, parameters: 80, temporaries: 150};
  const bands = report.regions.filter(region => region.bytes > 0).map(region => ({
    title: region.name === region.place ? region.name : `${region.place} ${shortened(region.name, 14)}`,
    offset: region.offset, bytes: region.bytes, height: heights[region.place], kind: 'dram',
    tensors: report.tensors.filter(tensor => regionOf(report, tensor) === region),
  }));
  const tensors = report.tensors.filter(tensor => tensor.place === 'chip');
  const bytes = most(tensors.map(tensor => tensor.address + tensor.bytes));
  return tensors.length > 0 ? [...bands, {title: 'on chip', offset: 0, bytes, height: 130, kind: 'chip', tensors}] : bands;
}

function drawMemory(report, width) {
  const {layers} = report;
  const x = linearScale(0, report.estimated_cycles, 4, width - 14);
  let bottom = 0;
  const bands = memoryBands(report).map(({title, offset, bytes, height, kind, tensors}) => {
    const top = bottom + 22;
    bottom = top + height;
    const y = linearScale(0, bytes, top, bottom);
    return [
      label(x.from, top - 6, `${title}, ${byteText(bytes)}`),
      label(x.to, top - 6, width < 480 ? hex(offset) : addressRange(offset, bytes), 'end'),
      svg('path.band', {d: boxPath(x.from, x.to, top, height)}),
      tensors.map(tensor => svg(`path.mark.block.${kind}`, {
        'data-layer': tensor.first_layer, 'data-tensor': tensor.index,
        d: boxPath(x(layers[tensor.first_layer].start), x(layers[tensor.last_layer].end), y(tensor.address),
                   Math.max(1.5, y(tensor.bytes) - top)),
      })),
    ];
  });
  const strips = layers.map(layer => layerStrip(layer, x(layer.start), x(layer.end), 22, bottom));
  return {height: bottom + 38, marks: [xAxis(x, bottom, bottom + 3, 'Estimated cycles'), strips, bands]};
}

const placeKeys = [['dram', 'In DRAM'], ['chip', 'On chip']];

const memoryCard = report => card('memory', 'Addresses against time',
  note('A box is a tensor, from its first layer to its last. Addresses grow downwards, and each region has its own scale.'),
  picture('Live tensors by address and time', width => drawMemory(report, width)), legend(...placeKeys));
