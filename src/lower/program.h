#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "graph/integer_graph.h"

namespace nngen {

// A block of DRAM that one address register points to.
struct Region {
  int address_register = 0;  // An index: 0 is the register at 0x84.
  int64_t offset = 0;        // In the default memory map.
  int64_t bytes = 0;
};

// Where the codes of a model input or output lie. 16-bit codes are little-endian.
struct PortLayout {
  Region region;
  Shape byte_strides;  // One for each axis of the model's own shape.
};

// Where the codes of one of the integer graph's values lie.
struct StoredValue {
  static constexpr int in_banks = -1;
  ValueId value = -1;
  int address_register = in_banks;
  int64_t offset = 0;
  Shape byte_strides;
};

// What is reported of one kernel. Registers, reports and stored keys call a kernel a layer.
struct KernelPlan {
  std::string name;
  std::string kind;  // conv, depthwise, matmul, sum, elementwise, pool, select or copy.
  std::vector<std::string> sources;
  Shape shape;       // Of the result.
  std::string tile;  // For people.
  int64_t tiles = 0;
  int64_t macs = 0;
  int64_t compute_cycles = 0;    // Estimated, as if memory never held the array up.
  int64_t dram_cycles = 0;       // Estimated.
  int64_t estimated_cycles = 0;  // From the end of the kernel before to the end of this one.
  int64_t read_bytes = 0, write_bytes = 0, weight_bytes = 0;
  int graph_layer = -1;  // None for a copy into an output.
  bool in_lane_mode = false;
  Shape input_shape;
  int input_bits = 0, weight_bits = 0, output_bits = 0;  // 0 without weights.
  std::vector<int> reads, writes;                        // Indices of tensors.
  double zero_share = 0;                                 // Of its weights.
  std::optional<StoredValue> result;                     // The value that this kernel completes, if any.
};

// A stretch of estimated cycles in which one unit works for one kernel.
struct Activity {
  int64_t start = 0, end = 0;
  int kernel = 0;
};

struct TensorPlan {
  std::string name;
  std::string place;  // chip, temporaries, parameters, input or output.
  int64_t address = 0;
  int64_t bytes = 0;
  int first_kernel = 0, last_kernel = 0;
  int bits = 8;
  Shape shape, byte_strides;                 // No strides for weights, which are packed for the array.
  std::optional<Quantization> quantization;  // None for weights, and for an output of several parts.
};

// A network compiled for one hardware description.
struct Program {
  std::vector<uint8_t> parameter_image;  // Header, commands and weights.
  Region temporaries, parameters;
  std::vector<PortLayout> inputs, outputs;
  int64_t map_bytes = 0;
  int64_t macs = 0;
  int64_t estimated_cycles = 0;
  std::vector<KernelPlan> layers;
  std::vector<TensorPlan> tensors;
  std::array<std::vector<Activity>, 4> timeline;  // For each queue.
  int64_t weights_bytes = 0;
};

}  // namespace nngen
