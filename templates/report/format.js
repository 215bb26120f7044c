// Numbers as text, the same in every locale.

const unknown = '–';
const countFormat = new Intl.NumberFormat('en-US', {maximumFractionDigits: 1});
const briefFormat = new Intl.NumberFormat('en-US', {notation: 'compact', maximumSignificantDigits: 3});

const count = value => countFormat.format(value);
const brief = value => briefFormat.format(value);
const counted = (value, noun) => `${count(value)} ${noun}${value === 1 ? '' : 's'}`;
const percent = fraction => `${(100 * fraction).toFixed(1)}%`;
const hex = (value, digits = 8) => `0x${value.toString(16).toUpperCase().padStart(digits, '0')}`;
const addressRange = (start, bytes) => (bytes > 0 ? `${hex(start)}–${hex(start + bytes - 1)}` : unknown);
const shapeText = shape => shape.join('×') || 'scalar';
const boundText = layer => (layer.bound === 'dram' ? 'DRAM' : 'compute');
const bitsText = layer => `${layer.input_bits}${layer.weight_bits ? `×${layer.weight_bits}` : ''} → ${layer.output_bits}`;
const layerName = layer => layer.name || layer.nodes[0] || layer.kind;

function decibels(value) {
  if (value == null) return unknown;
  if (value === Infinity) return 'exact';
  return value === -Infinity ? 'no signal' : `${value.toFixed(1)} dB`;
}

function byteText(bytes) {
  if (bytes < 1024) return `${bytes} B`;
  return bytes < 2 ** 20 ? `${count(bytes / 1024)} KiB` : `${count(bytes / 2 ** 20)} MiB`;
}

// The end of a name is the part that tells it from its neighbours.
const shortened = (name, length) => (name.length > length ? `…${name.slice(name.length - length + 1)}` : name);
