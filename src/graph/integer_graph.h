#pragma once

#include <memory>
#include <string>
#include <variant>
#include <vector>

#include "graph/epilogue.h"
#include "graph/graph.h"
#include "graph/host_calls.h"

// The quantized network: what the integer reference runs, and what the hardware must match bit for bit.
namespace nngen {

// real = scale (code - zero_point)
struct Quantization {
  double scale = 1;
  int32_t zero_point = 0;
  bool operator==(const Quantization&) const = default;
};

struct IntegerValue {
  std::string name;
  Shape shape;
  int bits = 8;  // Codes are signed, of 8 or 16 bits.
  Quantization quantization;
  std::shared_ptr<const CodeTensor> constant;  // Null for a computed value.
};

// The array multiplies bytes in -127..127; a 16-bit weight is 256 high + low, two such bytes. An 8-bit weight
// may be -128 too, unless a whole chain of DSPs gets it.
struct WeightBytes {
  int high, low;
  explicit constexpr WeightBytes(int weight) : high((weight + 128) >> 8), low(weight - 256 * high) {}
  constexpr bool is_legal() const { return low != -128 && high >= -127 && high <= 127; }
};

// The next three sum raw codes: zero points are in the epilogue's bias. Unless the epilogue's mix is none,
// the layer's last input is the operand, which has the output's rank and broadcasts to its shape.

// Pads with the input's zero point. The epilogue has a channel for each output channel.
struct IntegerConv {
  Window window;
  int64_t groups = 1;
  int weight_bits = 8;
  std::shared_ptr<const CodeTensor> weights;  // (M, C / groups, kh, kw)
  Epilogue epilogue;
  double own_share = 1;  // See Conv. It is not stored: the program holds the count.
  // These follow from the weights, and are not stored either; see weight_forms.h.
  std::vector<int16_t> weight_offsets;  // For each filter, if taking it off leaves bytes, or few levels.
  std::vector<int16_t> weight_levels;   // All values that are then left, if they are few.
};

// The array takes a low byte less this. So 16-bit codes with this zero point need no pass to make up for it.
constexpr int32_t low_byte_offset = 128;

// Inputs: a (B, M, K) of 8 or 16 bits, and b (B, K, N) with codes in -127..127. The epilogue has one channel.
struct IntegerMatMul {
  Epilogue epilogue;
  double own_share = 1;
  bool takes_offset_off = false;  // It multiplies a less low_byte_offset.
};

// Sums over `axes`, which stay with size 1. Without axes it is element-wise. The input has the output's rank,
// and its other axes broadcast to the output's.
struct IntegerSum {
  std::vector<int> axes;
  Epilogue epilogue;
  int weight_shift = 0;  // Each term counts 2 to this power, so that the bias can hold a fraction of a code.
};
constexpr int max_weight_shift = 6;

// The rest pass codes on unchanged, so input and output have the same width; only an index may differ.

struct IntegerMaxPool {
  Window window;
  int32_t pad_code = INT16_MIN;  // What lies outside the input; the lowest code of its width never wins.
};

// Reduce is max, min, arg_max or arg_min here; an index is a 16-bit code of scale 1.
using IntegerOperator = std::variant<IntegerConv, IntegerMatMul, IntegerSum, IntegerMaxPool, Reduce, Reshape,
                                     Transpose, Slice, Expand, Concat>;

struct Layer {
  IntegerOperator op;
  std::vector<ValueId> inputs;
  ValueId output = -1;
  std::vector<std::string> sources;  // The model's own names of the nodes fused into this layer.
};

// A box of an input or output with a quantization of its own. The parts of a port tile it.
struct Part {
  Shape start, shape;
  Quantization quantization;
};

struct IntegerPort : Port {
  std::vector<Part> parts;
};

// Every layer comes after the layers that it reads.
struct IntegerGraph {
  std::vector<IntegerValue> values;
  std::vector<Layer> layers;
  std::vector<IntegerPort> inputs;
  std::vector<IntegerPort> outputs;
  std::vector<HostCall> calls;  // They follow from the design's host parts, and are not stored.
};

}  // namespace nngen
