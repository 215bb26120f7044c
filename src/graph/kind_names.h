#pragma once

#include <array>
#include <cstddef>

// The names of the graphs' enums and variants, in their order. They are part of the design format.
namespace nngen {

inline constexpr std::array element_type_names = {"float32", "float16", "float64", "int8", "uint8", "int16",
                                                  "int32",   "int64",   "uint16",  "int4", "uint4"};
inline constexpr std::array reduce_kind_names = {"sum", "mean", "max", "min", "arg_max", "arg_min"};
inline constexpr std::array unary_kind_names = {
    "clip",   "leaky_relu", "hard_sigmoid", "elu",   "power",      "sigmoid", "tanh",  "softplus",
    "erf",    "exp",        "log",          "sqrt",  "reciprocal", "abs",     "floor", "ceil",
    "round8", "round16",    "step",         "round", "sin",        "cos",     "asin",  "atan"};
inline constexpr std::array binary_kind_names = {"add", "subtract", "multiply", "divide",
                                                 "min", "max",      "gate"};
inline constexpr std::array guard_names = {"under_root", "added", "floor"};
inline constexpr std::array table_spacing_names = {"uniform", "logarithmic", "mirrored"};
inline constexpr std::array head_kind_names = {"yolo", "new_coords", "region"};
inline constexpr std::array mix_names = {"none", "add", "multiply"};

inline constexpr std::array operator_type_names = {"conv",   "matmul", "max_pool", "reduce",    "softmax",
                                                   "unary",  "binary", "reshape",  "transpose", "slice",
                                                   "expand", "concat", "normalize"};
inline constexpr std::array integer_operator_type_names = {
    "conv", "matmul", "sum", "max_pool", "reduce", "reshape", "transpose", "slice", "expand", "concat"};

template <size_t Count, typename Enum>
constexpr const char* name_in(const std::array<const char*, Count>& names, Enum value) {
  return names.at(static_cast<size_t>(value));
}

}  // namespace nngen
