#pragma once

#include <cstdint>

#include "ops/work.h"

namespace nngen {

// Keeps a small file from asking for much time or memory. The limits are in docs/operators.md.
class ImportBudget {
 public:
  static constexpr int64_t free_cost = int64_t{1} << 26, cost_per_byte = 32;
  static constexpr int64_t max_nodes = 1 << 16;
  static constexpr int64_t max_elements = int64_t{1} << 34, max_operations = int64_t{1} << 42;

  ImportBudget() = default;
  explicit ImportBudget(int64_t cost) : cost_left_(cost) {}

  void allow_for_file(int64_t bytes) { cost_left_ += cost_per_byte * bytes; }

  // These come before the work that they stand for, and refuse it if it is past a limit.
  void spend(int64_t cost);  // A cost of 1 is the making or reading of one element of a constant.
  void spend_on(const Shape& shape) { spend(visited_elements(shape)); }
  void spend_on_broadcast(const Shape& a, const Shape& b);
  void spend_on_indices(int64_t count) { spend(cost_per_index * count); }
  void count_folded(const OperatorWork& work);
  void count_node(const OperatorWork& work);

  bool is_spent() const { return is_spent_; }

 private:
  static constexpr int64_t cost_per_index = 16;

  int64_t cost_left_ = free_cost;
  int64_t nodes_ = 0;
  OperatorWork frame_;
  bool is_spent_ = false;
};

}  // namespace nngen
