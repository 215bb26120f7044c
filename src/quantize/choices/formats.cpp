#include "quantize/choices/formats.h"

#include <boost/range/adaptor/reversed.hpp>

#include "base/error.h"
#include "quantize/calibration/ranges.h"
#include "quantize/layers/parts.h"
#include "quantize/layers/value_classes.h"

namespace nngen {
namespace {

using Boxes = std::vector<Assembly::Box>;

constexpr double tolerated_reach_ratio = 4;  // Sources this close share a scale, and lose two bits at most.

// What the readers of one class of values need of its quantization.
struct Need {
  Range range{0, 0};
  Range likely{0, 0};
  double reach = 0;
  std::vector<const Histogram*> histograms;
  bool symmetric = false, unclipped = false, has_limits = false;
  bool has_fractions = false;
  Range whole;  // The bounds of those that hold whole numbers.
  std::optional<Grid> grid;
};

// A step of 1, if all are whole numbers and the codes are enough.
std::optional<Format> whole_format(const Need& need, int bits) {
  if (need.has_fractions) return std::nullopt;
  if (bits == 16)
    return need.range.low >= INT16_MIN && need.range.high <= INT16_MAX ? std::optional(Format{})
                                                                       : std::nullopt;
  const Range range = need.whole.with(0).width() <= UINT8_MAX ? need.whole.with(0) : need.range;
  if (need.symmetric)
    return range.magnitude() <= INT8_MAX ? std::optional(Format{8, {}, true}) : std::nullopt;
  if (range.width() > UINT8_MAX) return std::nullopt;
  const double spare = std::floor((UINT8_MAX - range.width()) / 2);
  return Format{8, {1, static_cast<int32_t>(INT8_MIN - range.low + spare)}};
}

Format format_for(const Need& need, int bits) {
  if (need.grid) return {need.grid->bits, {need.grid->scale, need.grid->zero_point}};
  if (const std::optional<Format> whole = whole_format(need, bits)) return *whole;
  if (bits == 16) {
    const bool has_whole = need.whole.width() > 0;  // A power of two holds those exactly too.
    const double reach =
        std::max(need.reach, need.whole.magnitude() <= INT16_MAX ? need.whole.magnitude() : 0);
    const double scale = usable_reach(reach) / INT16_MAX;
    return {16, {has_whole ? std::exp2(std::ceil(std::log2(scale))) : scale, 0}};
  }
  Range range = need.unclipped    ? need.range
                : need.has_limits ? need.likely
                                  : least_error_range(need.histograms, need.range, need.symmetric);
  if (range.width() == 0) range = {-1, 1};
  if (need.symmetric) return {8, {range.magnitude() / INT8_MAX, 0}, true};
  const double scale = range.width() / UINT8_MAX;
  return {8, {scale, INT8_MIN + static_cast<int32_t>(round_half_up(-range.low / scale))}};
}

// An integer output is exact, or the model is refused.
void check_integer_outputs(const Plan& plan, const Statistics& statistics) {
  std::vector<bool> counts(plan.values.size());
  for (const Port& output : plan.outputs) counts[output.value] = is_integer_type(output.type) && !output.grid;
  for (const FusedLayer& layer : boost::adaptors::reverse(plan.layers)) {
    if (!counts[layer.output] || !plan.whole[layer.output] || gives_index(layer.core)) continue;
    std::vector<ValueId> values = layer.reads();
    values.push_back(layer.output);
    for (const ValueId value : values) {
      counts[value] = true;
      const double seen = statistics[value].observed.magnitude();
      if (!plan.whole[value] || plan.grids[value] || seen <= INT16_MAX + 1) continue;
      refuse(
          "The tensor '{}' reaches {:.0f}, and whole numbers are exact up to {}. Make the output a float, or "
          "cut the model before it with `outputs`.",
          plan.values[value].name, seen, INT16_MAX);
    }
  }
}

class FormatChooser {
 public:
  FormatChooser(const Plan& plan, const Statistics& statistics)
      : plan_(plan),
        statistics_(statistics),
        classes_(plan),
        assembling_(assembling_layers(plan)),
        needs_(plan.values.size()) {
    for (size_t index = 0; index < plan.layers.size(); ++index) {
      if (keeps_codes(plan.layers[index].core) && !assembling_[index])
        classes_.join_across(plan.layers[index]);
    }
    for (const Port& output : plan.outputs) boxes_.push_back(divide(output.value));
    gather_needs();
  }

  Formats choose(const std::vector<int>& widths) {
    Formats formats{std::vector<Format>(plan_.values.size())};
    for (ValueId value = 0; value < std::ssize(needs_); ++value) {
      if (classes_.leader(value) == value) formats.values[value] = format_for(needs_[value], widths[value]);
    }
    for (const ValueId powers : plan_.powers) {
      if (widths[powers] == 16)
        formats.values[classes_.leader(powers)] = {16,
                                                   {1.0 / (INT16_MAX - low_byte_offset), low_byte_offset}};
    }
    for (ValueId value = 0; value < std::ssize(needs_); ++value)
      formats.values[value] = formats.values[classes_.leader(value)];
    // An assembled value shows its first source's quantization; only the parts tell the whole truth.
    for (size_t index = 0; index < plan_.layers.size(); ++index) {
      const FusedLayer& layer = plan_.layers[index];
      if (assembling_[index]) formats.values[layer.output] = formats.values[layer.inputs[0]];
    }
    for (const Boxes& boxes : boxes_) {
      std::vector<Part>& parts = formats.output_parts.emplace_back();
      for (const auto& box : boxes)
        parts.push_back({box.start, box.shape, formats.values[box.source].quantization});
    }
    return formats;
  }

 private:
  Need& need(ValueId value) { return needs_[classes_.leader(value)]; }

  Boxes divide(ValueId output) {
    const Assembly assembly = assembly_of(plan_, assembling_, output);
    Range reaches;
    for (const ValueId source : assembly.sources) reaches = reaches.with(statistics_[source].reach);
    if (reaches.high > tolerated_reach_ratio * reaches.low) {
      if (std::optional<Boxes> boxes = cut_into_boxes(plan_, assembly)) return *boxes;
    }
    for (const ValueId source : assembly.sources) classes_.join(source, assembly.sources[0]);
    const Shape& shape = plan_.values[output].shape;
    return {{Shape(shape.size()), shape, assembly.sources[0]}};
  }

  void add_reader(ValueId holder, ValueId value) {
    Need& total = need(holder);
    const ValueStatistics& seen = statistics_[value];
    total.range = total.range.with(seen.observed);
    total.likely = total.likely.with(seen.limits.value_or(seen.observed));
    total.has_limits |= seen.limits.has_value();
    total.reach = std::max(total.reach, seen.reach);
    if (std::ranges::count(total.histograms, &seen.histogram) == 0)
      total.histograms.push_back(&seen.histogram);
  }

  // Only what is read counts: a value that a pool or a slice discards may saturate.
  void gather_needs() {
    for (const FusedLayer& layer : plan_.layers) {
      if (keeps_codes(layer.core)) continue;
      for (const ValueId value : layer.reads()) add_reader(value, value);
      for (const ValueId value : layer.inputs) {
        need(value).symmetric |= std::holds_alternative<MatMul>(layer.core);
        need(value).unclipped |= gives_index(layer.core);
      }
    }
    for (const Port& input : plan_.inputs) need(input.value).unclipped = true;
    for (ValueId value = 0; value < std::ssize(needs_); ++value) {
      if (plan_.grids[value]) need(value).grid = plan_.grids[value];
      need(value).has_fractions |= !plan_.whole[value];
      need(value).whole = need(value).whole.with(plan_.whole[value].value_or(Range{}));
    }
    for (size_t output = 0; output < boxes_.size(); ++output) {
      for (const auto& box : boxes_[output]) {
        add_reader(box.source, boxes_[output].size() == 1 ? plan_.outputs[output].value : box.source);
        need(box.source).unclipped = true;
      }
    }
  }

  const Plan& plan_;
  const Statistics& statistics_;
  ValueClasses classes_;
  std::vector<bool> assembling_;
  std::vector<Need> needs_;   // By leader.
  std::vector<Boxes> boxes_;  // For each output.
};

}  // namespace

Formats choose_formats(const Plan& plan, const Statistics& statistics, const std::vector<int>& widths) {
  check_integer_outputs(plan, statistics);
  return FormatChooser(plan, statistics).choose(widths);
}

}  // namespace nngen
