// The full tables.

function layerListing({layers, simulation}) {
  const waits = Object.entries(waitNames).map(([key, name]) => numberColumn(`Wait\u00a0for ${name},\u00a0sim.`, layer => layer.measured[key]));
  const listing = table(layers, [
    layerColumn('Layer', layer => layer),
    textColumn('Kind', layer => layer.kind),
    textColumn('Unit', layer => layer.unit),
    textColumn('Input', layer => shapeText(layer.input_shape)),
    textColumn('Result', layer => shapeText(layer.shape)),
    textColumn('Bits', bitsText),
    numberColumn('Zero weights', layer => layer.zero_share, share => `${(100 * share).toFixed(1)}%`),
    numberColumn('SQNR', layer => layer.sqnr_db, decibels),
    numberColumn('MACs', layer => layer.macs),
    numberColumn('Cycles, est.', layer => layer.estimated_cycles),
    simulation && numberColumn('Cycles, sim.', layer => layer.measured.cycles),
    numberColumn('Compute cycles, est.', layer => layer.compute_cycles),
    numberColumn('DRAM cycles, est.', layer => layer.dram_cycles),
    textColumn('Bound', boundText),
    numberColumn('Bytes read', layer => layer.read_bytes),
    numberColumn('Bytes written', layer => layer.write_bytes),
    numberColumn('Weight bytes', layer => layer.weight_bytes),
    textColumn('Tile', layer => layer.tile),
    numberColumn('Tiles', layer => layer.tiles),
    ...simulation ? waits : [],
    textColumn("The model's nodes", layer => layer.nodes.join(', ')),
  ], layer => layer.index);
  return card('layers', 'Layers', note('Bits are input × weights → result. Est. is estimated, sim. is simulated. ',
                                       'Click a heading to sort, or a row for its nodes.'),
              withFilter(listing, 'Filter by layer, node or kind'));
}

function tensorListing(report) {
  const scaleText = (scale, tensor) => (tensor.filter_scales ?? [scale]).map(value => value.toPrecision(4)).join(' to ');
  const listing = table(report.tensors, [
    nameColumn('Tensor', tensor => tensor.name),
    textColumn('Type', tensor => tensor.type),
    numberColumn('Scale', tensor => tensor.scale ?? tensor.filter_scales?.[0], scaleText),
    numberColumn('Zero point', tensor => tensor.zero_point),
    textColumn('Shape', tensor => shapeText(tensor.shape)),
    textColumn('Byte strides', tensor => tensor.strides?.join(', ') ?? 'packed'),
    textColumn('Place', tensor => (tensor.place === 'chip' ? 'on chip' : `DRAM, ${tensor.place}`)),
    textColumn('Addresses', tensor => (regionOf(report, tensor)?.offset ?? 0) + tensor.address,
               (start, tensor) => addressRange(start, tensor.bytes)),
    numberColumn('Bytes', tensor => tensor.bytes),
    numberColumn('First layer', tensor => tensor.first_layer),
    numberColumn('Last layer', tensor => tensor.last_layer),
  ], tensor => tensor.first_layer);
  return card('tensors', 'Tensors and constants',
              note('Addresses are in the default memory map, or in the banks for a tensor on chip. Weights have a scale for each filter.'),
              withFilter(listing, 'Filter by name, type or place'));
}

function hostListing({host = []}) {
  if (host.length === 0) return null;
  const nodes = host.flatMap(part => part.nodes.map((name, i) => ({part, name, reason: part.node_reasons[i]})));
  const listing = table(nodes, [
    textColumn('Part', node => node.part.name),
    nameColumn('Node', node => node.name),
    nameColumn('Why', node => node.reason),
  ]);
  return card('host', 'On the host', note('No figure of speed on this page includes their time.'),
              factList(...host.map(part => [part.name, `${part.when} the frame; ${byteText(part.bytes)} cross; ${part.operators.join(', ')}`])),
              withFilter(listing, 'Filter by part, node or reason'));
}

const ramListing = ({rams}) => card('rams', 'RAMs', table(rams, [
  textColumn('RAM', ram => ram.name),
  numberColumn('Count', ram => ram.count),
  numberColumn('Depth', ram => ram.depth),
  numberColumn('Bits', ram => ram.width_bits),
  numberColumn('BRAM36', ram => ram.bram36),
  numberColumn('URAM', ram => ram.uram),
]));

function regionListing({regions, dram, layers, simulation}) {
  const traffic = (title, key, bytes) => [title, `${byteText(sum(layers, bytes))} estimated` +
                                                 (simulation ? `, ${byteText(simulation[key])} simulated` : '')];
  return card('regions', `DRAM map, ${byteText(dram.map_bytes)}`,
    table(regions, [
      nameColumn('Region', ({place, name}) => (name === place ? name : `${place} ${name}`)),
      textColumn('Addresses', region => region.offset, (offset, region) => addressRange(offset, region.bytes)),
      numberColumn('Bytes', region => region.bytes),
      numberColumn('Register', region => region.register, offset => hex(offset, 2)),
    ]),
    factList(traffic('Read in a frame', 'read_bytes', layer => layer.read_bytes + layer.weight_bytes),
             traffic('Written in a frame', 'write_bytes', layer => layer.write_bytes)));
}

const registerListing = ({registers}) => card('registers', 'Register map', table(registers, [
  textColumn('Offset', register => register.offset, offset => hex(offset, 2)),
  textColumn('Name', register => register.name),
  textColumn('Access', register => register.access),
  nameColumn('Meaning', register => register.description),
]));

const buildListing = ({model, options}) => card('build', 'What was built',
  factList(['Model', model.file], ['SHA-256', model.sha256], ...Object.entries(options)));
