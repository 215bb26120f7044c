#include "import/budget.h"

#include "base/error.h"
#include "ops/broadcast.h"

namespace nngen {

void ImportBudget::spend(int64_t cost) {
  if (cost > cost_left_) {
    is_spent_ = true;
    refuse(
        "working out the model's constants is past the limit of {} elements, and {} more for each byte of "
        "its files; export it with smaller shapes, or with its constants folded",
        free_cost, cost_per_byte);
  }
  cost_left_ -= cost;
}

void ImportBudget::spend_on_broadcast(const Shape& a, const Shape& b) { spend_on(broadcast_shape(a, b)); }

void ImportBudget::count_folded(const OperatorWork& work) {
  constexpr int64_t cost_per_operator = 512, operations_per_cost = 4;
  spend(cost_per_operator + work.elements + work.operations / operations_per_cost);
}

void ImportBudget::count_node(const OperatorWork& work) {
  const auto count = [&](int64_t& total, int64_t more, int64_t limit, const char* what) {
    if (more > limit - total) {
      is_spent_ = true;
      refuse(
          "the model is past the limit of {} {}; use a smaller input shape, or build a part with `outputs`",
          limit, what);
    }
    total += more;
  };
  count(nodes_, 1, max_nodes, "operators");
  count(frame_.elements, work.elements, max_elements, "elements a frame");
  count(frame_.operations, work.operations, max_operations, "products and comparisons a frame");
}

}  // namespace nngen
