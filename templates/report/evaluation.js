// What `evaluate` measured.

const classFigureNames = {
  top1_agreement: "top class as the float model's",
  agreement: "places with the float model's class",
  top1: 'top-1',
  float_top1: 'top-1 of the float model',
  top5: 'top-5',
  float_top5: 'top-5 of the float model',
};

function evaluationCard({evaluation}) {
  if (!evaluation) return null;
  const factsOf = output => [
    [`Output ${output.name}`, outputFigure(output)],
    ...Object.entries(classFigureNames).map(([key, title]) => key in output && [title, percent(output[key] / 100)]),
  ];
  return card('evaluation', `Evaluated on ${counted(evaluation.frames, 'frame')}`,
    evaluation.outputs.map(output => factList(...factsOf(output))),
    evaluation.worst_frames.length > 0 && table(evaluation.worst_frames, [
      numberColumn('Frames that differ most', frame => frame.frame),
      nameColumn('Files', frame => frame.files.join(', ')),
      nameColumn('Output', frame => frame.output),
      textColumn('Figure', outputFigure),
    ]));
}
