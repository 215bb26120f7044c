#pragma once

#include "graph/graph.h"

namespace nngen {

inline bool is_scalar_constant(const Value& value) {
  return value.constant && element_count(value.shape) == 1;
}

// A convolution that stands for a Resize. Its weights take 16 bits, and its input as many as its result's
// readers allow.
inline bool interpolates(const Operator& op) {
  const auto* conv = std::get_if<Conv>(&op);
  return conv && conv->own_share == 0 && conv->groups == 1 && conv->window == Window{};
}

inline bool uses_array(const Operator& op) {
  return std::holds_alternative<Conv>(op) || std::holds_alternative<MatMul>(op);
}

inline bool is_reduction(const Operator& op, Reduce::Kind one, Reduce::Kind other) {
  const auto* reduce = std::get_if<Reduce>(&op);
  return reduce && (reduce->kind == one || reduce->kind == other);
}

inline bool gives_index(const Operator& op) {
  return is_reduction(op, Reduce::Kind::arg_max, Reduce::Kind::arg_min);
}

// An index or a comparison: right or wrong, with nothing between.
inline bool gives_decision(const Operator& op) {
  const auto* unary = std::get_if<Unary>(&op);
  return gives_index(op) || (unary && unary->kind == Unary::Kind::step);
}

inline bool has_epilogue(const Operator& op) {
  return uses_array(op) || is_reduction(op, Reduce::Kind::sum, Reduce::Kind::mean);
}

inline bool is_movement(const Operator& op) {
  return std::holds_alternative<Reshape>(op) || std::holds_alternative<Transpose>(op) ||
         std::holds_alternative<Slice>(op) || std::holds_alternative<Expand>(op) ||
         std::holds_alternative<Concat>(op);
}

// Every output code is one of the input codes.
inline bool keeps_codes(const Operator& op) {
  return is_movement(op) || std::holds_alternative<MaxPool>(op) ||
         is_reduction(op, Reduce::Kind::max, Reduce::Kind::min);
}

}  // namespace nngen
