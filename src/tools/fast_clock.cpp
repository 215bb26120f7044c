#include "tools/fast_clock.h"

#include <fmt/format.h>

#include <algorithm>
#include <regex>

#include "tools/gates.h"

namespace nngen {
namespace {

constexpr int most_violations = 3;  // Of each kind.

struct Crossing {
  const char* name;
  bool to_fast;
  std::regex source, endpoint;  // For the ends of their names.
};

const std::vector<Crossing>& listed_crossings() {
  using std::regex;
  static const std::vector<Crossing> crossings = {
      {"phase", true, regex(R"(phase\.toggle_q$)"), regex(R"(phase\.(seen|late)_q \()")},
      {"pixels", true, regex(R"(pump\.slow_[ab]\.copy_q$)"), regex(R"(\.turn_q \()")},
      {"weights", true, regex(R"(weight_memory\..*\.read_q2$)"), regex(R"(\(DSP48E2\.[AD]\)$)")},
      {"lane mode", true, regex(R"(\.lane_mode_q$)"), regex(R"(\.muting\.copy_q \()")},
      {"sums", false, regex(R"((\.earlier_q|\(DSP48E2\.P\))$)"), regex(R"(\.crossed_[ab]_q \()")}};
  return crossings;
}

// All that reaches a net within a cycle.
struct Cone {
  bool has_fast_source = false, has_carry = false;
  int levels = 0;
};

class FastClockChecker {
 public:
  FastClockChecker(const Netlist& netlist, Net clock)
      : netlist_(netlist), clock_(clock), gates_(gates_by_net(netlist)) {
    for (const NetlistCell& cell : netlist.cells) {
      if (!has_clock(cell, true)) continue;
      if (has_clock(cell, false)) violate("both clocks drive", cell.name);
      for (const auto& [port, nets] : cell.outputs) {
        const bool is_register = cell_type(cell.type).kind == CellKind::flip_flop;
        for (const Net net : nets)
          fast_sources_[net] = is_register ? netlist.name_of(net) : netlist.name_of(cell, port);
      }
    }
    fast_sources_.erase(constant_net);
  }

  FastClockCheck run() && {
    for (const NetlistCell& cell : netlist_.cells) {
      const bool is_gate = is_combinational(cell_type(cell.type).kind), is_fast = has_clock(cell, true);
      for (const auto& [port, nets] : cell.inputs) {
        if (is_clock_pin(cell, port)) continue;
        if (std::ranges::count(nets, clock_) > 0)
          violate("the clock is data to", netlist_.name_of(cell, port));
        if (!is_gate) check_pins(nets, is_fast, netlist_.name_of(cell, port));
      }
    }
    for (const auto& [port, nets] : netlist_.outputs) check_pins(nets, false, port + " (output)");
    return std::move(check_);
  }

 private:
  bool has_clock(const NetlistCell& cell, bool fast) const {
    return std::ranges::any_of(cell.inputs, [&](const auto& pin) {
      return is_clock_pin(cell, pin.first) && !pin.second.empty() && pin.second[0] != constant_net &&
             (pin.second[0] == clock_) == fast;
    });
  }

  void violate(const std::string& kind, const std::string& place) {
    const std::string text = kind + " " + place;
    if (reported_[kind] == most_violations || std::ranges::count(check_.violations, text) > 0) return;
    ++reported_[kind];
    check_.violations.push_back(text);
  }

  Cone cone_of(Net net) {
    Cone cone{.has_fast_source = fast_sources_.contains(net)};
    const auto gate = gates_.find(net);
    if (gate == gates_.end()) return cone;
    if (const auto known = cones_.find(net); known != cones_.end()) return known->second;
    cone.has_carry = gate->second.kind == CellKind::carry;
    for (const Net source : gate->second.sources) {
      const Cone before = cone_of(source);
      cone = {cone.has_fast_source || before.has_fast_source, cone.has_carry || before.has_carry,
              std::max(cone.levels, before.levels)};
    }
    cone.levels += gate->second.levels;
    return cones_[net] = cone;
  }

  // What a LUT RAM or a shift register holds is a source too.
  void gather_sources(Net net, std::set<Net>& sources, std::set<Net>& seen) const {
    if (net == constant_net || !seen.insert(net).second) return;
    const auto gate = gates_.find(net);
    if (gate == gates_.end() || gate->second.kind == CellKind::lut_memory) sources.insert(net);
    if (gate == gates_.end()) return;
    for (const Net source : gate->second.sources) gather_sources(source, sources, seen);
  }

  void check_pins(const std::vector<Net>& nets, bool is_fast, const std::string& endpoint) {
    for (const Net net : nets) {
      const Cone cone = cone_of(net);
      if (net == constant_net || !(is_fast || cone.has_fast_source)) continue;
      ++check_.endpoints;
      check_.levels = std::max(check_.levels, cone.levels);
      if (cone.levels > 1) violate(fmt::format("{} LUTs lie before", cone.levels), endpoint);
      if (cone.has_carry) violate("a carry chain lies before", endpoint);
      std::set<Net> sources, seen;
      gather_sources(net, sources, seen);
      for (const Net source : sources) {
        if (fast_sources_.contains(source) == is_fast) continue;
        check_crossing(is_fast ? netlist_.name_of(source) : fast_sources_.at(source), endpoint, is_fast);
      }
    }
  }

  void check_crossing(const std::string& source, const std::string& endpoint, bool to_fast) {
    const auto listed = std::ranges::find_if(listed_crossings(), [&](const Crossing& crossing) {
      return crossing.to_fast == to_fast && std::regex_search(source, crossing.source) &&
             std::regex_search(endpoint, crossing.endpoint);
    });
    if (listed != listed_crossings().end()) {
      ++check_.crossings[listed->name];
    } else {
      violate("an unlisted crossing leads", fmt::format("from {} to {}", source, endpoint));
    }
  }

  const Netlist& netlist_;
  const Net clock_;
  const std::unordered_map<Net, Gate> gates_;
  std::unordered_map<Net, std::string> fast_sources_;
  std::unordered_map<Net, Cone> cones_;
  std::map<std::string, int> reported_;
  FastClockCheck check_;
};

}  // namespace

FastClockCheck check_fast_clock(const Netlist& netlist, Net fast_clock) {
  return FastClockChecker(netlist, fast_clock).run();
}

}  // namespace nngen
