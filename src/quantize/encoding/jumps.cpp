#include "quantize/encoding/jumps.h"

#include <map>

namespace nngen {
namespace {

constexpr int segments_each_way = Table::size / 2 - 2, codes_in_a_segment = 256;

const Unary* step_in(const ScalarFunction::Instruction& instruction) {
  const auto* unary = std::get_if<Unary>(&instruction.op);
  return unary && unary->kind == Unary::Kind::step ? unary : nullptr;
}

// For each level that the variable itself is compared with, the number of steps there. Equality takes two.
std::map<double, int> compared_levels(const ScalarFunction& function) {
  std::map<double, int> levels;
  for (const auto& instruction : function.instructions) {
    if (const Unary* step = step_in(instruction); step && instruction.left == 0) ++levels[step->alpha];
  }
  return levels;
}

bool only_compares(const ScalarFunction& function) {
  return std::ranges::all_of(function.instructions, [](const auto& instruction) {
    return std::holds_alternative<float>(instruction.op) || step_in(instruction) ||
           std::min(instruction.left, instruction.right) > 0;
  });
}

// Then its jumps may lie anywhere.
bool compares_results(const ScalarFunction& function) {
  return std::ranges::any_of(function.instructions, [](const auto& instruction) {
    return step_in(instruction) && instruction.left > 0;
  });
}

bool has_steps(const ScalarFunction& function) { return std::ranges::any_of(function.instructions, step_in); }

// Each step becomes the constant that it gives at x.
ScalarFunction decided_at(const ScalarFunction& function, double x) {
  ScalarFunction decided;
  for (const auto& instruction : function.instructions) {
    decided.instructions.push_back(instruction);
    if (step_in(instruction)) decided.instructions.back() = {static_cast<float>(decided(x))};
  }
  return decided;
}

struct Jump {
  double place;
  bool from_below, to_above;  // On which sides the value at the place itself differs.
};

std::vector<Jump> known_jumps(const ScalarFunction& function, const Range& range, double tolerance) {
  std::map<double, int> places = compared_levels(function);
  places[0];  // Where a comparison behind a Relu, a magnitude or a product changes.
  std::vector<Jump> jumps;
  for (const auto& entry : places) {
    const double place = entry.first, nudge = 1e-9 * std::max(std::abs(place), 1e-9);
    const auto differs = [&](double x) { return !(std::abs(function(x) - function(place)) <= tolerance); };
    const Jump jump{place, differs(place - nudge), differs(place + nudge)};
    const bool matters = only_compares(function) || range.clamp(place) == place;
    if (matters && (jump.from_below || jump.to_above)) jumps.push_back(jump);
  }
  return jumps;
}

// An 8-bit input is never more than near a level. Equality takes the nearest code, and an order only one that
// misses by the rounding of its scale.
RealFunction snapped_to_levels(const ScalarFunction& function, double code_size) {
  return [function, code_size, levels = compared_levels(function)](double x) {
    for (const auto& [level, steps] : levels) {
      if (std::abs(x - level) < code_size * (steps > 1 ? 0.5 : 1e-3)) return function(level);
    }
    return function(x);
  };
}

}  // namespace

TableDomain whole_number_domain(const Range& range) {
  const double centre = std::round((range.low + range.high) / 2);
  const double extent = std::max({centre - range.low, range.high - centre, 1.0});
  const double step = std::exp2(std::ceil(std::log2(extent / segments_each_way))) / codes_in_a_segment;
  return {step, -centre / step};
}

std::optional<TableDomain> domain_around_jump(const ScalarFunction& function, Range range, double reach,
                                              double tolerance) {
  if (!has_steps(function)) return std::nullopt;
  const std::vector<Jump> jumps = known_jumps(function, range, tolerance);
  if (jumps.empty()) {
    if (function.is_steep_near_zero() || !compares_results(function)) return std::nullopt;
    // The range may end on a jump, and the outermost segments stand for all that lies beyond.
    const double margin = range.width() / 64;
    return uniform_domain({range.low - margin, range.high + margin});
  }
  const Jump& first = jumps.front();
  const auto centred = [&](TableDomain domain) {
    domain.origin = -first.place / domain.step;
    return domain;
  };
  // Only a mirrored table has a segment of one code, for a point with a value of its own.
  if (jumps.size() == 1 && first.from_below && first.to_above)
    return centred(mirrored_domain(reach + std::abs(first.place)));
  if (function.is_steep_near_zero()) return std::nullopt;

  const double distance = jumps.back().place - first.place;
  if (only_compares(function)) range = {first.place, jumps.back().place};
  if (std::ranges::all_of(jumps, [](const Jump& jump) { return jump.place - std::floor(jump.place) == 0.5; }))
    return whole_number_domain(range);
  const double extent =
      std::max({first.place - range.low, range.high - first.place, distance > 0 ? 0 : reach / 256});
  double width = extent / segments_each_way;
  if (distance >= width) width = distance / std::floor(distance / width);  // The last jump is on a knot too.
  // A knot belongs to the segment after it, so the codes run towards the side whose value it shares.
  return centred({(first.to_above ? -width : width) / codes_in_a_segment});
}

RealFunction decided_by_segment(const ScalarFunction& function, const TableDomain& domain) {
  if (!has_steps(function) || domain.kind == TableDomain::Kind::stepped) return function;
  if (domain.kind == TableDomain::Kind::on_knots)
    return snapped_to_levels(function, std::abs(domain.step) * Table::size);
  const Table layout{spacing_of(domain)};
  std::array<Range, Table::size> codes;
  for (int32_t code = INT16_MIN; code <= INT16_MAX; ++code) {
    Range& range = codes[layout.locate(code).segment];
    range = range.with(code);
  }
  return [=](double x) {
    const double code = x / domain.step + domain.origin, outward = code + std::copysign(1e-3, code);
    const Range& range =
        codes[layout.locate(static_cast<int32_t>(std::clamp<double>(outward, INT16_MIN, INT16_MAX))).segment];
    return decided_at(function, domain.real((range.low + range.high) / 2))(x);
  };
}

}  // namespace nngen
