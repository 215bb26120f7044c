// Reads report.json, and adds the figures that several parts of the page derive from it.

const sum = (items, value) => items.reduce((total, item) => total + value(item), 0);
const least = values => values.reduce((a, b) => Math.min(a, b), Infinity);
const most = values => values.reduce((a, b) => Math.max(a, b), -Infinity);
const largest = (items, value, limit) => [...items].sort((a, b) => value(b) - value(a)).slice(0, limit);

function readReport() {
  const report = JSON.parse(document.getElementById('report').textContent);
  const {array, layers, tensors, simulation} = report;
  report.peakMacs = array.pixels * array.inputs * array.outputs;
  report.measuredCycles = simulation && most(simulation.cycles);  // The slowest frame, as in the terminal.
  tensors.forEach((tensor, index) => Object.assign(tensor, {index, writers: [], readers: []}));
  let start = 0;
  layers.forEach((layer, index) => {
    Object.assign(layer, {index, start, end: start + layer.estimated_cycles, measured: simulation?.layers[index]});
    start = layer.end;
    layer.dramBytes = layer.read_bytes + layer.write_bytes + layer.weight_bytes;
    for (const tensor of new Set(layer.reads)) tensors[tensor].readers.push(layer);
    for (const tensor of layer.writes) tensors[tensor].writers.push(layer);
  });
  return report;
}

// JSON has no infinities.
const outputSqnr = output => output.sqnr_db ?? (output.exact ? Infinity : -Infinity);
const outputFigure = output =>
  (output.equal == null ? decibels(outputSqnr(output)) : `${percent(output.equal / 100)} equal`);

// The tool's own verdict; that of `evaluate` comes first. Older reports have neither.
function accuracyVerdict({evaluation, accuracy, outputs}) {
  if (evaluation) return {grade: evaluation.grade, output: evaluation.outputs[evaluation.worst_output]};
  if (accuracy) return {grade: accuracy.grade, output: outputs[accuracy.worst_output]};
  const [output] = largest(outputs, each => -outputSqnr(each), 1);
  return {grade: outputSqnr(output) < 20 ? 'poor' : 'good', output};
}

function regionOf(report, tensor) {
  const regions = report.regions.filter(region => region.place === tensor.place);
  return regions.length === 1 ? regions[0] : regions.find(region => region.name === tensor.name);
}
