// Puts the page together, once every file of the script has run.

addEventListener('DOMContentLoaded', () => {
  const report = readReport();
  const pair = (...cards) => html('div.pair', {}, cards);
  document.title = `${report.name} on ${report.board.name}: nngen-cpp report`;
  filled(document.body, {}, [
    html('main', {},
      verdict(report),
      pair(speedLimits(report), accuracyLimits(report)),
      evaluationCard(report),
      hostListing(report),
      timelineCard(report),
      pair(rooflineCard(report), sqnrCard(report)),
      pair(graphCard(report), memoryCard(report)),
      layerListing(report),
      tensorListing(report),
      pair(ramListing(report), regionListing(report)),
      registerListing(report),
      buildListing(report)),
    inspector(report),
  ]);
  const drawPictures = () => document.querySelectorAll('.picture').forEach(box => box.redraw());
  drawPictures();
  addEventListener('resize', drawPictures);
});
