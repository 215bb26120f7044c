// The top of the page: does it fit, how fast is it, how accurate.

const resourceNames = {dsp: 'DSP', bram36: 'BRAM36', uram: 'URAM', lut: 'LUT'};

const within = (used, limit) => Object.keys(resourceNames).every(key => used[key] <= limit[key]);
const status = (grade, text) => html(`li.${grade}`, {}, text);

function fitOf({board, resources, synthesis}) {
  const used = synthesis ?? resources;
  if (!within(used, board.capacity)) return {grade: 'bad', text: 'does not fit'};
  if (!within(used, board.budget)) return {grade: 'doubtful', text: 'fits the part, but not the budget, of'};
  return {grade: 'good', text: 'fits'};
}

function simulationStatus(simulation) {
  if (!simulation) return status('absent', ['Not simulated: run ', code('nngen-cpp sim')]);
  const {mismatches, values, first_wrong_layer: wrong} = simulation;
  if (mismatches === 0) return status('good', `Simulated: all ${count(values)} output values equal the integer reference`);
  const where = wrong ? `, first in layer ${wrong.layer}, tensor ${wrong.tensor}` : '';
  return status('bad', `Simulated: ${count(mismatches)} of ${count(values)} output values differ from the integer reference${where}`);
}

const tile = (id, title, value, method, detail) =>
  html('section.card.tile', {id}, html('h2', {}, title), html('p', {}, html('strong', {}, value), ' ', method), note(detail));

function speedTiles(report) {
  const {board, array, macs, measuredCycles, estimated_cycles: estimate} = report;
  const speedTile = (id, title, figure, detail) => measuredCycles
    ? tile(id, title, figure(measuredCycles), 'simulated', `Estimated: ${figure(estimate)}. ${detail}`)
    : tile(id, title, figure(estimate), 'estimated', detail);
  const rate = cycles => {
    const frames = board.clock_mhz * 1e6 / cycles;
    return frames < 1 ? frames.toPrecision(2) : frames.toLocaleString('en-US', {minimumFractionDigits: 1, maximumFractionDigits: 1});
  };
  const clock = report.options.clock ? 'the clock given with --clock' : "the board file's clock";
  const fast = report.double_clock ? `, the DSPs at ${2 * board.clock_mhz}\u00a0MHz` : '';
  const doubled = report.with_double_clock;
  const gain = doubled && 1.05 * doubled.estimated_cycles <= estimate
    ? ` With --double-clock, an estimated ${count(doubled.estimated_cycles)}.` : '';
  const host = report.host?.length ? ', and the host parts more' : '';
  const milliseconds = (measuredCycles ?? estimate) / board.clock_mhz / 1000;
  return [
    speedTile('rate', 'Frames a second', rate, `At ${clock}, ${board.clock_mhz}\u00a0MHz${fast}; timing not closed.`),
    speedTile('cycles', 'Cycles a frame', count, `A frame takes ${Number(milliseconds.toPrecision(3))} ms at that clock${host}.${gain}`),
    speedTile('mac-use', 'MAC use', cycles => percent(macs / cycles / report.peakMacs),
              `${count(macs)} MACs on a ${shapeText([array.pixels, array.inputs, array.outputs])} array.`),
  ];
}

function accuracyTile(report) {
  const {outputs, calibration, evaluation} = report;
  if (calibration.frames === 0) return tile('sqnr', 'Accuracy', unknown, 'not measured', 'That needs --calibrate.');
  const {grade, output} = accuracyVerdict(report);
  const calibrationFrames = counted(calibration.frames, calibration.synthetic ? 'synthetic frame' : 'frame');
  const frames = evaluation ? `${counted(evaluation.frames, 'frame')} given to evaluate`
                            : `${calibration.sqnr_frames} of ${calibrationFrames}${calibration.held_out ? ', held out' : ''}`;
  const detail = `${outputs.length > 1 ? `The worst of ${outputs.length} outputs, against` : 'Against'} the ` +
                 `${calibration.own_scales ? 'quantized' : 'float'} model, on ${frames}.`;
  const measure = output.equal != null ? 'values' : output.worst_part == null ? 'SQNR' : 'SQNR of the worst part';
  const goal = !evaluation && report.options['min-sqnr'];
  const remark = {
    good: measure,
    poor: html('b.doubtful', {}, `${measure}, ${goal ? `below the ${goal} dB asked for` : 'poor'}`),
    ruined: html('b.bad', {}, `${measure}, ruined`),
  };
  return tile('sqnr', 'Accuracy', outputFigure(output), remark[grade], detail);
}

function headline(report, fit) {
  const method = html('small', {}, report.synthesis ? ' by Yosys' : ' by estimate');
  const {grade, output} = report.calibration.frames === 0 ? {} : accuracyVerdict(report);
  if (grade !== 'ruined')
    return html('h1', {}, `${report.name} `, html(`span.${fit.grade}`, {}, fit.text), ` ${report.board.name}`, method);
  return html('h1', {}, `The accuracy of ${report.name} `, html('span.bad', {}, 'is ruined'), `: ${outputFigure(output)}.`,
              html('small', {}, ` It ${fit.text} ${report.board.name}`), method);
}

function resourceMeter({board, resources, synthesis}, key) {
  const used = (synthesis ?? resources)[key];
  const [budget, capacity] = [board.budget[key], board.capacity[key]];
  const share = amount => percent(amount / Math.max(capacity, used));
  const grade = used > capacity ? 'bad' : used > budget ? 'doubtful' : 'compute';
  return html('div', {id: key},
    html('p', {}, html('b', {}, resourceNames[key]), ` ${count(used)} of ${count(capacity)} `,
         html('span.note', {}, synthesis ? 'by Yosys' : 'estimated')),
    html('div.bar', {}, html(`i.${grade}`, {style: `width:${share(used)}`}), html('u', {style: `left:${share(budget)}`})),
    note(synthesis && `Estimated: ${count(resources[key])}. `, `Budget: ${count(budget)}.`));
}

function verdict(report) {
  const {board, synthesis} = report;
  const fit = fitOf(report);
  const present = Object.keys(resourceNames).filter(key => board.capacity[key] > 0 || (synthesis ?? report.resources)[key] > 0);
  return html('header', {id: 'verdict'},
    note(`nngen-cpp report · ${report.model.file} · ${report.options.precision} · ${board.part}`),
    headline(report, fit),
    html('ul.statuses', {}, simulationStatus(report.simulation),
         synthesis ? status(fit.grade, `Synthesized: ${count(synthesis.ff)} flip-flops, ${synthesis.logic_levels} logic levels`)
                   : status('absent', ['Not synthesized: run ', code('nngen-cpp synth')])),
    html('div.tiles', {}, speedTiles(report), accuracyTile(report)),
    html('section.card.meters', {'aria-label': 'Resources'}, present.map(key => resourceMeter(report, key))));
}
