// A table that sorts by any column. A column has a `title`, the `value` of a row, and optionally how to `show` it.

const textColumn = (title, value, show = text => text) => ({title, value, show, cell: 'td'});
const numberColumn = (title, value, show = count) => ({title, value, show, cell: 'td.number'});
const nameColumn = (title, value, show = text => text) => ({title, value, show, cell: 'td.name'});
const layerColumn = (title, layerOf) =>
  ({title, value: item => layerOf(item).index, show: (index, item) => layerButton(layerOf(item)), cell: 'td.layer'});

function compared(a, b, direction) {
  if (a == null || b == null) return (a == null) - (b == null);
  return direction * (typeof a === 'number' ? a - b : a.localeCompare(b, 'en', {numeric: true}));
}

// `layerOf` ties a row to a layer's index, for the inspector.
function table(items, optionalColumns, layerOf = () => null) {
  const columns = optionalColumns.filter(Boolean);
  const rows = items.map(item => {
    const values = columns.map(column => column.value(item));
    const cells = columns.map(({cell, show}, i) => html(cell, {}, values[i] == null ? unknown : show(values[i], item)));
    return {values, element: html('tr', {'data-layer': layerOf(item)}, cells)};
  });
  const body = html('tbody', {}, rows.map(row => row.element));
  const heads = columns.map(({title, cell}, i) =>
    html(cell.replace('td', 'th'), {scope: 'col'}, html('button', {click: () => sortBy(i)}, title)));

  function sortBy(column) {
    const descending = heads[column].getAttribute('aria-sort') !== 'descending';
    for (const head of heads) head.removeAttribute('aria-sort');
    heads[column].setAttribute('aria-sort', descending ? 'descending' : 'ascending');
    rows.sort((a, b) => compared(a.values[column], b.values[column], descending ? -1 : 1));
    for (const row of rows) body.append(row.element);
  }
  return html('div.scroll', {}, html('table', {}, html('thead', {}, html('tr', {}, heads)), body));
}

function withFilter(tableBox, prompt) {
  const input = event => {
    const wanted = event.target.value.toLowerCase();
    for (const row of tableBox.querySelectorAll('tbody tr')) row.hidden = !row.textContent.toLowerCase().includes(wanted);
  };
  return [html('input', {type: 'search', placeholder: prompt, 'aria-label': prompt, input}), tableBox];
}
