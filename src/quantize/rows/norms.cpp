// The squares of rows that differ a hundredfold do not fit one 16-bit range. So each row is first multiplied
// by the inverse of its peak. That factor may be rough, as the norm takes it out again.
#include "quantize/rows/norms.h"

namespace nngen {
namespace {

constexpr double scaled_reach = 1.25;  // The factor's rounding takes a peak beyond 1.
constexpr int inverse_shift = 4;       // The loudest row's factor has about this many bits.
constexpr double least_float_peak = 1e-15;

// mean(powers)^(-1 / order). The mean lies between 1 / count and 1, so a long row takes two ranges for it.
ValueId inverse_size(NodeWriter& writer, const Normalize& norm, ValueId powers, double count, double largest,
                     bool narrow) {
  const Unary root{Unary::Kind::power, -1.0F / static_cast<float>(norm.order)};
  const double lowest_mean = std::pow(largest, -norm.order),
               highest_mean = std::pow(scaled_reach, norm.order);
  const auto mean_up_to = [&](double limit) {
    return writer.add_within({0, limit}, Reduce{Reduce::Kind::mean, norm.axes}, {powers});
  };
  if (count <= (narrow ? 1024 : 128))
    return writer.add_within({0, largest}, root, {writer.clipped(mean_up_to(highest_mean), lowest_mean)});
  const double border = std::exp2(-std::round(std::log2(count) / 2));
  const ValueId fine =
      writer.add_within({0, largest}, root, {writer.clipped(mean_up_to(border), lowest_mean, border)});
  const ValueId coarse = writer.add_within(
      {0, 1}, root, {writer.times(writer.clipped(mean_up_to(highest_mean), border), 1 / border)});
  return writer.add_within({0, largest}, multiplication, {coarse, fine});
}

// What the guard leaves of a row, as a function of least / size.
ValueId damping(NodeWriter& writer, const Normalize& norm, ValueId ratio) {
  const Range share{0, 1};
  if (norm.guard == Normalize::Guard::under_root)
    return writer.add_within(share, Unary{Unary::Kind::power, -0.5F},
                             {writer.plus(writer.add(multiplication, {ratio, ratio}), 1)});
  return writer.add_within(
      share, Unary{Unary::Kind::reciprocal},
      {norm.guard == Normalize::Guard::added ? writer.plus(ratio, 1) : writer.clipped(ratio, 1)});
}

// One for each channel, so that the channels' gains can join them.
ValueId channel_gains(NodeWriter& writer, ValueId gains, const Shape& shape) {
  const Value given = writer.graph.values[gains];
  if (given.constant->data.size() > 1 || shape.size() != 4) return gains;
  return writer.graph.add_constant(filled_tensor({1, shape[1], 1, 1}, given.constant->data[0]), given.name);
}

}  // namespace

void write_norm(NodeWriter& writer, const Node& node, bool narrow) {
  const auto& norm = std::get<Normalize>(node.op);
  const Shape shape = writer.graph.shape(node.output);
  double count = 1;
  for (const int axis : norm.axes) count *= static_cast<double>(shape[axis]);

  ScaledRows rows{.input = node.inputs[0],
                  .centred = node.inputs[0],
                  .result = node.output,
                  .least_peak = std::max<double>(norm.least, least_float_peak)};
  if (norm.centres) {
    const ValueId mean = writer.add_wide(Reduce{Reduce::Kind::mean, norm.axes}, {rows.input});
    writer.hints.follows[mean] = rows.input;
    rows.centred = writer.add_wide(Binary{Binary::Kind::subtract}, {rows.input, mean});
  }
  rows.sizes = writer.add_wide(Unary{Unary::Kind::abs}, {rows.centred});
  rows.peak = writer.add(Reduce{Reduce::Kind::max, norm.axes}, {rows.sizes});
  rows.inverse =
      writer.add_within({0, 1}, Unary{Unary::Kind::reciprocal}, {writer.clipped(rows.peak, rows.least_peak)});
  const ValueId scaled =
      writer.add_within({-scaled_reach, scaled_reach}, multiplication, {rows.centred, rows.inverse});
  const ValueId powers =
      writer.add_within({0, std::pow(scaled_reach, norm.order)},
                        norm.order == 2 ? Unary{Unary::Kind::power, 2} : Unary{Unary::Kind::abs}, {scaled});
  const double largest = 2 * std::pow(count, 1.0 / norm.order);
  ValueId factor = inverse_size(writer, norm, powers, count, largest, narrow);
  if (narrow) {
    writer.hints.before_table.insert(scaled);
    factor = rows.inverse_size = writer.add_wide(multiplication, {factor, rows.inverse});
    if (norm.least > 0) {
      writer.hints.before_table.insert(factor);
      factor =
          writer.add_wide(multiplication, {factor, damping(writer, norm, writer.times(factor, norm.least))});
    }
    rows.factor = factor;
  } else if (norm.least > 0) {
    const ValueId ratio = writer.times(writer.add(multiplication, {factor, rows.inverse}), norm.least);
    writer.hints.ranges[ratio] = {0, largest};
    writer.hints.before_table.insert(ratio);
    factor = writer.add_within({0, largest}, multiplication, {factor, damping(writer, norm, ratio)});
  }
  const ValueId amplified = writer.add_wide(
      multiplication, {narrow ? rows.centred : scaled, channel_gains(writer, node.inputs[1], shape)});
  writer.finish(multiplication, {amplified, factor}, node.output);
  writer.hints.wide.insert(node.output);
  writer.hints.norms.push_back(rows);
}

// Each step is a power of two times the one before, so the input's codes are never rounded again.
void fit_norm_to_input(const ScaledRows& rows, Statistics& statistics) {
  constexpr double least_headroom = 1.3, slack = 1 + 1e-9;
  double reach = usable_reach(statistics[rows.input].reach);
  if (rows.centred != rows.input) {
    reach *= least_headroom * statistics[rows.centred].observed.magnitude() <= reach ? slack : 2 * slack;
    statistics[rows.centred].reach = reach;
  }
  statistics[rows.sizes].reach = statistics[rows.peak].reach = reach;
  double largest = std::ldexp(scaled_reach * INT16_MAX / (reach * slack), -inverse_shift);
  while (largest > 2 / rows.least_peak) largest /= 2;
  statistics[rows.inverse] = {.observed = {0, largest}, .reach = largest};
  if (rows.factor < 0) return;
  // A quieter row than this has too few codes to matter, and the loudest keeps six bits or more of its
  // factor.
  constexpr double usual_spread = 256, widest_spread = 512;
  const Range seen = statistics[rows.inverse_size].observed;
  const double loudest = seen.low > 0 ? seen.low : 1 / reach;
  const double quietest = std::exp2(
      std::ceil(std::log2(std::clamp(2 * seen.high, usual_spread * loudest, widest_spread * loudest))));
  statistics[rows.inverse_size].reach = quietest;
  statistics[rows.factor].reach =
      rows.factor == rows.inverse_size ? quietest : std::min(quietest, 1 / rows.least_peak);
}

}  // namespace nngen
