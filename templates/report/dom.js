// Builds elements. Strings become text nodes and are never parsed, so a name from the model cannot become markup.

function filled(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === 'function') element.addEventListener(name, value);
    else if (value != null) element.setAttribute(name, value);
  }
  for (const child of children.flat(Infinity)) if (child || child === 0) element.append(child);
  return element;
}

// `selector` is a tag and its classes, as in 'p.note'.
function created(namespace, selector, attributes, children) {
  const [tag, ...classes] = selector.split('.');
  const element = document.createElementNS(`http://www.w3.org/${namespace}`, tag);
  if (classes.length > 0) element.classList.add(...classes);
  return filled(element, attributes, children);
}

const html = (selector, attributes = {}, ...children) => created('1999/xhtml', selector, attributes, children);
const svg = (selector, attributes = {}, ...children) => created('2000/svg', selector, attributes, children);

const card = (id, title, ...children) => html('section.card', {id}, html('h2', {}, title), children);
const code = text => html('code', {}, text);
const note = (...children) => html('p.note', {}, children);

// Each key is [class, text].
const legend = (...keys) =>
  html('p.legend', {}, keys.filter(Boolean).map(([kind, text]) => html('span', {}, html(`i.${kind}`), text)));

// Each fact is [term, value].
const factList = (...facts) =>
  html('dl', {}, facts.filter(Boolean).map(([term, value]) => html('div', {}, html('dt', {}, term), html('dd', {}, value))));
