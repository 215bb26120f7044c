// Identifies the layer under the pointer, and lights it up in every picture and table. A click keeps it.

const layerButton = layer =>
  html('button', {'data-layer': layer.index}, html('span.note', {}, layer.index), ' ',
       html('span.tail', {}, html('bdi', {}, layerName(layer))));

function layerDetails(layer, tensor) {
  const {measured} = layer;
  return [
    html('h2', {}, `Layer ${layer.index}: ${layerName(layer)}`),
    note(layer.nodes.join(', ')),
    factList(
      tensor && ['Tensor', `${tensor.name}, ${byteText(tensor.bytes)}, layers ${tensor.first_layer} to ${tensor.last_layer}`],
      [`${layer.kind}, ${layer.unit} unit`, `${shapeText(layer.input_shape)} → ${shapeText(layer.shape)}`],
      ['Bits', bitsText(layer)],
      ['Estimated cycles', `${count(layer.estimated_cycles)}, bound by ${boundText(layer)}`],
      measured && ['Simulated cycles', count(measured.cycles)],
      ['MACs', count(layer.macs)],
      ['DRAM traffic', byteText(layer.dramBytes)],
      ['SQNR', decibels(layer.sqnr_db)]),
  ];
}

function inspector(report) {
  const panel = html('aside.card', {id: 'inspector', hidden: ''});
  const highlight = html('style');
  let kept = null;
  let shown = null;

  function show(choice) {
    shown = choice;
    panel.hidden = !choice;
    // A rule, unlike a class, also reaches the marks of a picture that is drawn again.
    highlight.textContent = choice ? `[data-layer="${Number(choice.layer)}"] { --shade: var(--chosen); --outline: var(--ink); }` : '';
    if (!choice) return;
    panel.classList.toggle('kept', choice === kept);
    panel.replaceChildren(html('button.close', {'aria-label': 'Close', click: () => show(kept = null)}, '×'),
                          ...layerDetails(report.layers[choice.layer], report.tensors[choice.tensor]));
  }

  const choiceAt = event => event.target.closest('[data-layer]')?.dataset;
  filled(document.body, {
    pointerover: event => {
      const choice = choiceAt(event) ?? kept;
      if (choice !== shown) show(choice);
    },
    click: event => {
      if (panel.contains(event.target)) return;
      const choice = choiceAt(event);
      show(kept = choice === kept ? null : choice);
    },
    keydown: event => event.key === 'Escape' && show(kept = null),
  }, []);
  return [highlight, panel];
}
