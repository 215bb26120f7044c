#include "scheduler/chains.h"

#include <algorithm>
#include <cmath>
#include <map>

#include "scheduler/walk.h"

namespace nngen {
namespace {

constexpr size_t most_chains = 8;
constexpr int64_t most_bands = 40;
constexpr double share_of_banks = 0.55;     // The rest is for tiles on their way to and from DRAM.
constexpr double cycles_a_kernel = 80;      // To start and to drain.
constexpr double least_chain_gain = 0.001;  // Of the frame.

// A layer's cost in the plain schedule.
struct LayerCost {
  int kernels = 0;
  bool stores = false;  // Its result goes to DRAM.
  double cycles = 0, array_cycles = 0, weight_bytes = 0;
};

struct Prospect {
  Chain chain;
  double saved = 0;
};

class ChainFinder {
 public:
  ChainFinder(const IntegerGraph& graph, const Schedule& plain, const Hardware& hardware,
              const DramTiming& dram)
      : graph_(graph),
        hardware_(hardware),
        bytes_per_cycle_(std::min<double>(dram.bytes_per_cycle, hardware.axi_width / 8.0)),
        costs_(graph.layers.size()),
        last_readers_(find_last_readers(graph)) {
    for (size_t index = 0; index < plain.tilings.size(); ++index) {
      const Kernel& kernel = plain.graph.kernels[index];
      if (kernel.graph_layer < 0) continue;
      LayerCost& cost = costs_[kernel.graph_layer];
      ++cost.kernels;
      cost.stores |= !plain.buffers[kernel.access[output_stream].buffer].on_chip;
      cost.cycles += plain.tilings[index].cycles;
      cost.array_cycles += static_cast<double>(untiled_cycles(plain.graph, kernel, hardware));
      if (kernel.weights)
        cost.weight_bytes +=
            static_cast<double>(kernel.weights->data.size()) * stored_weight_bits(kernel, hardware) / 8;
    }
  }

  // The chains, apart from one another, that save most together.
  std::vector<Prospect> best(double least_saved, int most_chained_layers) const {
    std::vector<double> saved(layers() + 1);
    std::vector<Prospect> last(layers() + 1);
    for (int end = 1; end <= layers(); ++end) {
      saved[end] = saved[end - 1];
      if (is_fused_pool(end)) continue;
      for (int first = end - 1;
           first >= std::max(end - most_chained_layers, 0) && runs_by_rows(graph_, graph_.layers[first]);
           --first) {
        const Prospect prospect = is_fused_pool(first) ? Prospect{} : weigh(first, end);
        if (prospect.saved < least_saved || saved[first] + prospect.saved <= saved[end]) continue;
        saved[end] = saved[first] + prospect.saved;
        last[end] = prospect;
      }
    }
    std::vector<Prospect> chosen;
    for (int end = layers(); end > 0; end = last[end].saved > 0 ? last[end].chain.first : end - 1) {
      if (last[end].saved > 0) chosen.push_back(last[end]);
    }
    return chosen;
  }

 private:
  int layers() const { return static_cast<int>(graph_.layers.size()); }

  bool is_fused_pool(int index) const {
    return index < layers() && std::holds_alternative<IntegerMaxPool>(graph_.layers[index].op) &&
           costs_[index].kernels == 0;
  }

  bool is_view(int index) const {
    const IntegerOperator& op = graph_.layers[index].op;
    return costs_[index].kernels == 0 &&
           (std::holds_alternative<Slice>(op) || std::holds_alternative<Reshape>(op) ||
            std::holds_alternative<Expand>(op));
  }

  // None for a result that only a fused pool sees.
  double bytes_of(ValueId value) const {
    const IntegerValue& tensor = graph_.values[value];
    if (last_readers_[value] >= 0 && is_fused_pool(last_readers_[value])) return 0;
    return static_cast<double>(element_count(tensor.shape)) * tensor.bits / 8;
  }

  double copying_cycles(double bytes) const { return bytes / hardware_.lanes; }

  // The values that the chain keeps in the banks, and their bytes when most are live.
  std::pair<std::map<ValueId, bool>, double> residents(int first, int end) const {
    std::map<ValueId, bool> on_chip;
    for (int index = first; index < end; ++index) {
      const Layer& layer = graph_.layers[index];
      on_chip[layer.output] =
          last_readers_[layer.output] < end && (!is_view(index) || on_chip[layer.inputs[0]]);
    }
    for (int index = end; index-- > first;) {
      const Layer& layer = graph_.layers[index];
      if (!std::holds_alternative<Concat>(layer.op) || on_chip[layer.output]) continue;
      for (const ValueId part : layer.inputs) on_chip[part] = false;
    }
    std::vector<double> live(end - first);
    for (int index = first; index < end; ++index) {
      const ValueId value = graph_.layers[index].output;
      if (!on_chip[value] || is_view(index)) continue;
      const bool is_part =
          std::holds_alternative<Concat>(graph_.layers[std::max(last_readers_[value], index)].op);
      for (int during = index; during <= last_readers_[value] - is_part; ++during)
        live[during - first] += bytes_of(value);
    }
    return {std::move(on_chip), std::ranges::max(live)};
  }

  // What a layer gains by running in so many bands, where it waits only for what still crosses the bus.
  double cycles_saved(int index, std::map<ValueId, bool>& on_chip, double bands) const {
    const Layer& layer = graph_.layers[index];
    const LayerCost& cost = costs_[index];
    const auto repeats = static_cast<double>(rows_from_each(graph_, layer));
    double read = 0;
    for (const ValueId input : layer.inputs)
      read += on_chip[input] ? 0 : bytes_of(input) / (repeats * repeats);
    const bool gathers = std::holds_alternative<Concat>(layer.op) && on_chip[layer.output];
    const double saved = gathers ? -read / bytes_per_cycle_ : 0;
    if (cost.kernels == 0) return saved;
    const double moved =
        cost.weight_bytes * bands + read + (on_chip[layer.output] ? 0 : bytes_of(layer.output));
    return saved + cost.cycles - std::max(cost.array_cycles, moved / bytes_per_cycle_) -
           cycles_a_kernel * bands * cost.kernels;
  }

  // To copy the rows that a layer's windows need again in the next band.
  double halo_cycles(const Layer& layer, bool input_is_on_chip, double bands) const {
    const Window window = row_window(layer, 0);
    if (window.span(0) <= window.stride[0]) return 0;
    const ValueId input = layer.inputs[0];
    const double share = bands * static_cast<double>(window.span(0) - window.stride[0]) /
                         static_cast<double>(graph_.values[input].shape[2]);
    return copying_cycles(bytes_of(input) * (input_is_on_chip ? share : 1 + share)) + cycles_a_kernel * bands;
  }

  Prospect weigh(int first, int end) const {
    auto [on_chip, most_live] = residents(first, end);
    const double bands =
        std::ceil(most_live / (share_of_banks * static_cast<double>(hardware_.activation_bytes())));
    if (bands < 2 || bands > most_bands) return {};
    double saved = 0, spared_bytes = 0;
    for (int index = first; index < end; ++index) {
      const Layer& layer = graph_.layers[index];
      if (static_cast<double>(graph_.values[layer.output].shape[2]) < bands) return {};
      const double result_bytes = bytes_of(graph_.layers[index + is_fused_pool(index + 1)].output);
      if (costs_[index].stores && on_chip[layer.output]) spared_bytes += 2 * result_bytes;
      spared_bytes -= costs_[index].weight_bytes * (bands - 1);
      saved += cycles_saved(index, on_chip, bands);
      if (is_made_in(layer.inputs[0], first, index))
        saved -= halo_cycles(layer, on_chip[layer.inputs[0]], bands);
    }
    return {{first, end, static_cast<int64_t>(bands)}, std::min(saved, spared_bytes / bytes_per_cycle_)};
  }

  bool is_made_in(ValueId value, int first, int end) const {
    return std::any_of(graph_.layers.begin() + first, graph_.layers.begin() + end,
                       [&](const Layer& layer) { return layer.output == value; });
  }

  const IntegerGraph& graph_;
  const Hardware& hardware_;
  double bytes_per_cycle_;
  std::vector<LayerCost> costs_;
  std::vector<int> last_readers_;
};

}  // namespace

std::set<std::vector<Chain>> promising_chains(const IntegerGraph& graph, const Schedule& plain,
                                              const Hardware& hardware, const DramTiming& dram) {
  if (!graph.calls.empty()) return {};  // Layers then run by stage, and not in the graph's order.
  const ChainFinder finder(graph, plain, hardware, dram);
  std::set<std::vector<Chain>> proposals;
  for (const int longest : {10, 16, 22}) {
    std::vector<Prospect> prospects = finder.best(least_chain_gain * plain.cycles(), longest);
    std::ranges::stable_sort(prospects, std::greater<>(), &Prospect::saved);
    std::vector<Chain> chains(std::min(prospects.size(), most_chains));
    for (size_t index = 0; index < chains.size(); ++index) chains[index] = prospects[index].chain;
    if (!chains.empty()) proposals.insert(std::move(chains));
  }
  return proposals;
}

}  // namespace nngen
