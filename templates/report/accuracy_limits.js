// Each output's SQNR, and the layers in which the SQNR falls most.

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

function precisionNotes({auto, quantized_weights: kept, calibration, estimated_cycles: cycles}) {
  return [
    calibration.synthetic && !calibration.own_scales &&
        html('p.doubtful', {}, 'The scales come from synthetic frames. Give real ones with --calibrate.'),
    auto && note(`Of ${counted(auto.convolutions, 'convolution')}, auto gave ${auto.wide_weights} 16-bit weights and `,
                 `${auto.wide_inputs} a 16-bit input, for an estimated ${count(cycles - auto.unwidened_estimated_cycles)} more cycles.`),
    kept.count > 0 && note(`${count(kept.changed)} of the model's ${count(kept.count)} quantized weights had to change; `,
                           `${kept.wide_convolutions} of their ${kept.convolutions} convolutions take 16-bit weights.`),
  ];
}

function accuracyLimits(report) {
  const title = 'What bounds the accuracy';
  if (report.calibration.frames === 0) return card('accuracy', title, note('Accuracy is not measured: that needs --calibrate.'));
  const [lowest] = largest(report.layers.filter(layer => layer.sqnr_db != null), layer => -layer.sqnr_db, 1);
  const falls = largest(sqnrFalls(report), fall => fall.before - fall.after, shortlistLength);
  return card('accuracy', title,
    lowest && html('p', {}, `The SQNR is lowest after layer ${lowest.index}, `,
                   html('span', {'data-layer': lowest.index}, layerName(lowest)), `, at ${decibels(lowest.sqnr_db)}.`),
    factList(...report.outputs.map(output => [`Output ${output.name}`, decibels(outputSqnr(output))])),
    precisionNotes(report),
    !report.auto && note(code('--precision auto --min-sqnr DB'), ' widens the operands that add most noise.'),
    falls.length > 0 && table(falls, [
      layerColumn('Layers where it falls most', fall => fall.layer),
      numberColumn('Worst input', fall => fall.before, decibels),
      numberColumn('Result', fall => fall.after, decibels),
    ], fall => fall.layer.index));
}
