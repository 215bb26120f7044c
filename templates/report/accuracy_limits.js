// Each output's figure, the layer to blame, and the layers in which the SQNR falls most.

// A layer without an SQNR of its own, such as a copy, passes on that of its inputs.
function sqnrFalls({layers, tensors}) {
  const ofTensor = tensors.map(() => Infinity);
  const falls = [];
  for (const layer of layers) {
    const before = least(layer.reads.map(tensor => ofTensor[tensor]));
    const after = layer.sqnr_db ?? before;
    if (before < Infinity && after < before) falls.push({layer, before, after});
    for (const tensor of layer.writes) ofTensor[tensor] = Math.min(ofTensor[tensor], after);
  }
  return falls;
}

function precisionNotes({auto, balanced, quantized_weights: kept, calibration, estimated_cycles: cycles}) {
  const widened = auto ?? balanced;
  return [
    calibration.synthetic && !calibration.own_scales &&
        html('p.doubtful', {}, 'The scales come from synthetic frames. Give real ones with --calibrate.'),
    widened && note(`Of ${counted(widened.convolutions, 'convolution')}, ${auto ? 'auto' : 'balanced'} gave `,
                    `${widened.wide_weights} 16-bit weights and ${widened.wide_inputs} a 16-bit input, for an estimated `,
                    `${count(cycles - widened.unwidened_estimated_cycles)} more cycles.`),
    kept.count > 0 && note(`${count(kept.changed)} of the model's ${count(kept.count)} quantized weights had to change; `,
                           `${kept.wide_convolutions} of their ${kept.convolutions} convolutions have weights beyond a signed byte.`),
  ];
}

function blame({accuracy}) {
  if (!accuracy || accuracy.grade === 'good') return null;
  const {noisiest} = accuracy;
  const source = noisiest ? ['the layer ', html('span', {'data-layer': noisiest.layer}, noisiest.name)] : 'the rounding of the input';
  const withFlags = accuracy.advice.replace(/`(\w+)(?:=([^`]+))?`/g, (_, name, value) =>
    `--${name.replaceAll('_', '-')}${value ? ` ${value}` : ''}`);
  return html('p', {}, 'The largest source of noise is ', source, `. ${withFlags}.`);
}

function accuracyLimits(report) {
  const title = 'What bounds the accuracy';
  if (report.calibration.frames === 0) return card('accuracy', title, note('Accuracy is not measured: that needs --calibrate.'));
  const falls = largest(sqnrFalls(report), fall => fall.before - fall.after, shortlistLength);
  return card('accuracy', title,
    blame(report),
    factList(...report.outputs.map(output => [`Output ${output.name}`, outputFigure(output)])),
    precisionNotes(report),
    falls.length > 0 && table(falls, [
      layerColumn('Layers where it falls most', fall => fall.layer),
      numberColumn('Worst input', fall => fall.before, decibels),
      numberColumn('Result', fall => fall.after, decibels),
    ], fall => fall.layer.index));
}
