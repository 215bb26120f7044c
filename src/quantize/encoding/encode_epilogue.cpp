#include "quantize/encoding/encode_epilogue.h"

#include <utility>

#include "quantize/encoding/jumps.h"
#include "quantize/encoding/table.h"

namespace nngen {
namespace {

constexpr int table_guard_bits =
    6;  // Below an 8-bit output's step; leaves the table twice the output's range.
constexpr double domain_margin = 4;  // How many calibrated widths a table may cover beyond each end.
constexpr double negligible_steps = 0.1;
constexpr double worthwhile_error_ratio = 0.75;
constexpr double largest_operand_multiplier = (1 << (operand_multiplier_bits - 1)) - 1;

class EpilogueEncoder {
 public:
  EpilogueEncoder(const Plan& plan, const FusedLayer& layer, const std::vector<Format>& formats,
                  const Statistics& statistics)
      : plan_(plan),
        layer_(layer),
        formats_(formats),
        statistics_(statistics),
        output_(formats[layer.output]) {}

  OpenEpilogue encode() {
    epilogue_.output_zero_point = output_.quantization.zero_point;
    epilogue_.low = output_.code(layer_.clamp.low);
    epilogue_.high = output_.code(layer_.clamp.high);
    const double scale =
        layer_.last_function ? encode_last_table(*layer_.last_function) : output_.quantization.scale;
    const double step = layer_.mixing ? encode_mix(*layer_.mixing, scale) : encode_plain_output();
    // Less their zero point, 16-bit codes would not fit the stages before, so it is added first.
    if (!layer_.mixing && output_.bits == 16) origin_ = std::exchange(epilogue_.output_zero_point, 0);
    const TableDomain domain =
        layer_.activation ? encode_table(*layer_.activation, step) : TableDomain{step, origin_};
    ChannelAffine channels = layer_.channels;
    for (auto& term : channels.terms)
      term = {term.gain / domain.step, term.offset / domain.step + domain.origin};
    return {std::move(epilogue_), std::move(channels), layer_.to_whole};
  }

 private:
  // These two return the real size of one step of the 16-bit value that they take; its sign is a gain's.
  double encode_plain_output() {
    const bool interpolates =
        layer_.activation && !lands_on_knots() && !layer_.activation->function.first_rounding();
    const int guard = interpolates && output_.bits == 8 ? table_guard_bits : 0;
    epilogue_.output_shift = mix_fraction_bits + guard;
    return std::ldexp(output_.quantization.scale, -guard);
  }

  double encode_mix(const Mixing& mixing, double scale) {
    const Quantization& operand = formats_[mixing.operand].quantization;
    const bool adds = mixing.kind == Mix::add;
    const double unshifted =
        (adds ? std::ldexp(scale, mix_fraction_bits) : scale / operand.scale) / mixing.own_gain;
    const double ratio = adds ? mixing.operand_gain * operand.scale / scale : 0;
    const auto fits = [&](int shift) {
      return std::ldexp(std::abs(unshifted), -shift) * INT16_MAX >= own_reach() &&
             std::ldexp(std::abs(ratio), shift) <= largest_operand_multiplier;
    };
    int shift = max_output_shift;
    while (shift > 0 && !fits(shift)) --shift;
    epilogue_.mix = mixing.kind;
    epilogue_.output_shift = shift;
    epilogue_.operand_zero_point = operand.zero_point;
    epilogue_.operand_multiplier = static_cast<int32_t>(std::clamp(
        round_half_up(std::ldexp(ratio, shift)), -largest_operand_multiplier, largest_operand_multiplier));
    return std::ldexp(unshifted, -shift);
  }

  double own_reach() const {
    const Mixing& mixing = *layer_.mixing;
    const ValueStatistics& own = statistics_[mixing.own];
    const double exact = INT16_MAX * std::abs(1 / mixing.own_gain);  // Each whole result then has a code.
    const bool is_whole = plan_.whole[mixing.own] && plan_.whole[layer_.output];
    return is_whole && own.observed.magnitude() <= exact ? exact * (1 - 1e-9) : usable_reach(own.reach);
  }

  // An element-wise layer has as many 8-bit inputs as its table has knots, and so has one of small whole
  // numbers.
  bool lands_on_knots() const {
    const auto* sum = std::get_if<Reduce>(&layer_.core);
    const Format& input = formats_[layer_.inputs[0]];
    const std::optional<Range>& whole = plan_.whole[layer_.inputs[0]];
    const bool is_small = whole && whole->magnitude() <= INT8_MAX && input.quantization == Quantization{};
    return sum && sum->axes.empty() && (input.bits == 8 || is_small) && layer_.channels.terms.size() == 1 &&
           layer_.channels.terms[0].gain != 0;
  }

  TableDomain encode_table(const Activation& activation, double step) {
    const RealFunction code_of = [&](double x) { return activation.function(x) / step + origin_; };
    const std::optional<Grid> grid = grid_before(activation);
    const TableDomain domain = lands_on_knots() ? knot_domain()
                               : grid           ? stepped_domain(*grid)
                                                : calibrated_domain(activation, code_of, step);
    const RealFunction decided = decided_by_segment(activation.function, domain);
    epilogue_.table = build_table([&](double x) { return decided(x) / step + origin_; }, domain);
    return domain;
  }

  // The mix then makes the table's input, whose step this returns.
  double encode_last_table(const Activation& last) {
    const Quantization& coding = output_.quantization;
    const Range codes{static_cast<double>(epilogue_.low), static_cast<double>(epilogue_.high)};
    const RealFunction code_of = [&](double x) {
      return codes.clamp(last.function(x) / coding.scale + coding.zero_point);
    };
    const ValueStatistics& input = statistics_[last.input];
    constexpr double tolerance = 0.125;
    Range range = where_function_varies(code_of, input.observed, tolerance).with(0);
    range = range.with(range.width() / (4 * Table::size));  // So that zero has a code.
    // With a step that divides the input's, a score less itself is exactly zero.
    if (const auto* sum = std::get_if<Reduce>(&layer_.core); sum && layer_.mixing->kind == Mix::add) {
      const double steps = formats_[layer_.inputs[0]].quantization.scale / uniform_domain(range).step;
      range = range.times(steps / std::exp2(std::floor(std::log2(steps))) * (1 + 1e-12));
    }
    const TableDomain domain =
        last.function.is_steep_near_zero() ? logarithmic_domain(input.reach, false) : uniform_domain(range);
    epilogue_.table = build_table(code_of, domain);
    for (Table::Segment& segment : epilogue_.table->segments) {
      const int32_t end = std::clamp(segment.base + segment.slope, epilogue_.low, epilogue_.high);
      segment.base = std::clamp(segment.base, epilogue_.low, epilogue_.high);
      segment.slope = end - segment.base;
    }
    epilogue_.table_last = true;
    epilogue_.output_zero_point = static_cast<int32_t>(domain.origin);
    epilogue_.low = INT16_MIN;
    epilogue_.high = INT16_MAX;
    return domain.step;
  }

  // The 256 values that are all that the function sees, if there are such.
  std::optional<Grid> grid_before(const Activation& activation) const {
    const std::optional<Range>& whole = plan_.whole[activation.input];
    if (whole && whole->width() <= UINT8_MAX && whole->magnitude() <= INT16_MAX)
      return Grid{1, INT8_MIN - static_cast<int32_t>(whole->low)};
    return activation.function.first_rounding();
  }

  TableDomain knot_domain() const {
    const Quantization& input = formats_[layer_.inputs[0]].quantization;
    const auto [gain, offset] = layer_.channels.terms[0];
    const double step = gain * input.scale / Table::size;
    return {step, Table::size * input.zero_point - offset / step, TableDomain::Kind::on_knots};
  }

  // An element-wise layer's sums end where its input's codes do. A small gain is passed over, so that layers
  // of like ranges, such as the steps of a recurrence, keep equal tables.
  Range within_possible_sums(const Range& wanted) const {
    constexpr double least_gain = 3;
    const auto* sum = std::get_if<Reduce>(&layer_.core);
    if (!sum || !sum->axes.empty()) return wanted;
    const Format& input = formats_[layer_.inputs[0]];
    Range narrowed;
    for (const auto& [gain, offset] : layer_.channels.terms) {
      for (const int32_t code : {-input.highest() - 1, input.highest()})
        narrowed = narrowed.with(wanted.clamp(gain * input.real(code) + offset));
    }
    return narrowed.width() > 0 && least_gain * narrowed.width() <= wanted.width() ? narrowed : wanted;
  }

  TableDomain calibrated_domain(const Activation& activation, const RealFunction& code_of,
                                double step) const {
    const ValueStatistics& input = statistics_[activation.input];
    const Range& seen = input.observed;
    const double margin = domain_margin * (seen.width() > 0 ? seen.width() : std::max(seen.magnitude(), 1.0));
    const double reach = layer_.mixing ? own_reach() : 0;
    const Range kept = layer_.mixing ? Range{-reach, reach}
                                     : Range{output_.real(epilogue_.low), output_.real(epilogue_.high)};
    // At 16 bits, a tail that tends to zero must round to zero: a sum may add thousands of them.
    const double tolerance = std::abs(step) * (output_.bits == 8 && !plan_.whole[layer_.output] ? 2 : 0.125);
    const Range range = within_possible_sums(
        where_function_varies([&](double x) { return kept.clamp(activation.function(x)); },
                              {seen.low - margin, seen.high + margin}, tolerance));
    if (const auto domain =
            domain_around_jump(activation.function, range, usable_reach(input.reach), tolerance))
      return *domain;
    if (plan_.whole[activation.input]) {
      if (plan_.whole[layer_.output]) return whole_number_domain(range);
      if (range.width() < Table::size - 2 && range.magnitude() <= INT16_MAX)
        return stepped_domain({1, static_cast<int32_t>(-std::ceil((range.low + range.high) / 2))});
    }
    if (activation.function.is_steep_near_zero() && input.reach > 0) {
      const bool is_positive = seen.low >= 0 || range.low >= 0,
                 is_negative = seen.high <= 0 || range.high <= 0;
      return is_positive || is_negative ? logarithmic_domain(input.reach, !is_positive)
                                        : mirrored_domain(input.reach);
    }
    const TableDomain uniform = uniform_domain(range);
    if (!plan_.may_mirror_tables) return uniform;
    // A uniform table needs less hardware, so it stays unless its error shows in the output.
    const double error = largest_table_error(code_of, uniform, range);
    if (error <= 1 || error * output_steps_per_code() < negligible_steps) return uniform;
    const TableDomain mirrored = mirrored_domain(range.magnitude());
    return largest_table_error(code_of, mirrored, range) < worthwhile_error_ratio * error ? mirrored
                                                                                          : uniform;
  }

  // What one code of the table's result can come to in the output.
  double output_steps_per_code() const {
    const bool multiplies = epilogue_.mix == Mix::multiply;
    return std::ldexp(1, (multiplies ? formats_[layer_.mixing->operand].bits - 1 : mix_fraction_bits) -
                             epilogue_.output_shift);
  }

  const Plan& plan_;
  const FusedLayer& layer_;
  const std::vector<Format>& formats_;
  const Statistics& statistics_;
  const Format& output_;
  Epilogue epilogue_;
  double origin_ = 0;  // What stands for zero in the 16-bit value.
};

// The offset under which rounding to nearest rounds down or up. The bias holds whole units, and it errs to
// the side that keeps a result which is whole already, such as a zero.
double directed_offset(double offset, double unit, bool down) {
  offset += down ? -0.5 : 0.5;
  if (unit == 0) return offset;
  int exponent = 0;
  const double size = std::abs(unit), units = offset / size;
  const double multiplier_error =
      std::frexp(size, &exponent) == 0.5 ? 0 : std::ldexp(std::abs(units), 2 - multiplier_bits);
  return size * (down ? std::ceil(units + multiplier_error) : std::ceil(units - multiplier_error) - 1);
}

// Whether that offset rounds small sums rightly. If so it is the best, as it leaves the multiplier's error a
// margin.
bool can_direct(double offset, double unit, bool down) {
  constexpr double slack = 1e-5;
  const double directed = directed_offset(offset, unit, down);
  for (int sum = INT8_MIN; sum <= INT8_MAX; ++sum) {
    const double exact = sum * unit + offset;
    if (round_half_up(sum * unit + directed) != (down ? std::floor(exact + slack) : std::ceil(exact - slack)))
      return false;
  }
  return true;
}

}  // namespace

bool OpenEpilogue::has_whole_biases(const SumMeaning& sum) const {
  return std::ranges::all_of(channels.terms, [&](const ChannelAffine::Term& term) {
    const double unit = std::abs(term.gain * sum.unit);
    if (unit == 0) return true;
    if (to_whole && to_whole != Unary::Kind::round)
      return can_direct(term.offset, unit, to_whole == Unary::Kind::floor);
    return std::abs(std::remainder(term.offset, unit)) <= std::max(unit / 128, negligible_steps);
  });
}

Epilogue OpenEpilogue::close(const std::vector<SumMeaning>& sums) && {
  epilogue.channel_axis = channels.axis;
  for (size_t channel = 0; channel < std::max(sums.size(), channels.terms.size()); ++channel) {
    const SumMeaning& sum = sums[sums.size() == 1 ? 0 : channel];
    const auto [gain, offset] = channels.at(channel);
    const double unit = gain * sum.unit;
    double total = gain * sum.offset + offset;
    if (to_whole && to_whole != Unary::Kind::round)
      total = directed_offset(total, unit, to_whole == Unary::Kind::floor);
    epilogue.channels.push_back(encode_channel(unit, sum.zero_sum, total));
  }
  return std::move(epilogue);
}

OpenEpilogue encode_epilogue(const Plan& plan, const FusedLayer& layer, const std::vector<Format>& formats,
                             const Statistics& statistics) {
  return EpilogueEncoder(plan, layer, formats, statistics).encode();
}

}  // namespace nngen
