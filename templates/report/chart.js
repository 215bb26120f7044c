// What the pictures share: a canvas that follows its box's width, scales and axes.

// `draw` takes a width in pixels, and gives {height, marks}. Drawing to size keeps text legible on any screen.
function picture(description, draw) {
  const box = html('div.picture');
  let drawnWidth = 0;
  box.redraw = () => {
    const width = box.clientWidth;
    if (width === drawnWidth || width === 0) return;
    drawnWidth = width;
    const {height, marks} = draw(width);
    box.replaceChildren(svg('svg', {width, height, role: 'img', 'aria-label': description}, marks));
  };
  return box;
}

function roundTicks(low, high, wanted) {
  const rough = Math.max(1, (high - low) / Math.max(1, wanted));
  const step = [1, 2, 5, 10].map(digit => digit * 10 ** Math.floor(Math.log10(rough))).find(size => size >= rough);
  const first = Math.ceil(low / step);
  return Array.from({length: Math.floor(high / step) - first + 1}, (_, i) => (first + i) * step || 0);
}

// A scale maps low..high to the pixels from..to, and has `ticks` about `spacing` pixels apart.
function linearScale(low, high, from, to, spacing = 70) {
  const scale = value => from + (to - from) * (value - low) / (high - low || 1);
  return Object.assign(scale, {from, to, ticks: roundTicks(low, high, Math.abs(to - from) / spacing)});
}

function logScale(low, high, from, to) {
  const exponent = linearScale(Math.log10(low), Math.log10(high), from, to, 36);
  return Object.assign(value => exponent(Math.log10(value)), {from, to, ticks: exponent.ticks.map(tick => 10 ** tick)});
}

const label = (x, y, text, anchor = 'start') => svg('text', {x, y, 'text-anchor': anchor}, text);

function xAxis(x, top, bottom, title) {
  return [x.ticks.map(tick => [svg('path.grid', {d: `M${x(tick)} ${top}V${bottom}`}), label(x(tick), bottom + 15, brief(tick), 'middle')]),
          label((x.from + x.to) / 2, bottom + 32, title, 'middle')];
}

function yAxis(y, left, right, title) {
  return [y.ticks.map(tick => [svg('path.grid', {d: `M${left} ${y(tick)}H${right}`}), label(left - 6, y(tick) + 4, brief(tick), 'end')]),
          label(0, 12, title)];
}

// Never too thin to see.
function boxPath(left, right, top, height) {
  const width = Math.max(0.6, right - left).toFixed(2);
  return `M${left.toFixed(2)} ${top}h${width}v${height}h-${width}z`;
}

// A strip behind a layer's marks: easy to point at, and shaded when the layer is chosen.
const layerStrip = (layer, left, right, top, bottom) =>
  svg('path.strip', {'data-layer': layer.index, d: boxPath(left, right, top, bottom - top)});

const boundKeys = [['compute', 'Bound by compute'], ['dram', 'Bound by DRAM']];
