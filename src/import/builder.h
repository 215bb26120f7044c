#pragma once

#include <map>
#include <string>

#include "import/budget.h"
#include "import/operand.h"
#include "nngen/error.h"
#include "ops/whole_numbers.h"

namespace nngen {

// A fault of the model itself, which running the node on the host would only hide.
struct DamagedModel : InputError {
  using InputError::InputError;
};

// Grows a graph for the reader of any format, and folds what is constant on the way.
class GraphBuilder {
 public:
  ImportBudget budget;

  Operand add_input(const std::string& name, const Shape& shape, ElementType type);
  void add_output(const std::string& name, const Operand& operand, ElementType type,
                  const std::optional<DetectionHead>& head = {});
  Graph finish() &&;
  double macs() const { return macs_; }  // The model's own, in the nodes so far.

  // Nodes made from now on stand for the model's node of this name.
  void set_source(std::string name) { source_ = std::move(name); }
  // Gives a value the model's name for it, unless it has one.
  void set_name(const Operand& operand, const std::string& name);

  Operand apply(const Operator& op, const std::vector<Operand>& operands);
  Operand apply_unfolded(const Operator& op, const std::vector<Operand>& operands);

  // An integer tensor as plain numbers, where the graph holds the real values of its codes.
  Operand as_numbers(const Operand& x);
  // Whether the graph holds x's real values on this grid. The first reader of an input decides.
  bool holds_reals(const Operand& x, const Grid& grid);

  const WholeNumbers& whole_numbers();

  Operand reshape(const Operand& x, const Shape& shape);
  Operand with_rank(const Operand& x, int rank);  // Adds leading axes of size 1.
  Operand transpose(const Operand& x, const std::vector<int>& permutation);
  Operand expand(const Operand& x, const Shape& shape);
  Operand slice(const Operand& x, int axis, int64_t start, int64_t size, int64_t step = 1);
  Operand concat(std::vector<Operand> parts, int axis);

  // These broadcast as NumPy does.
  Operand binary(Binary::Kind kind, const Operand& a, const Operand& b);
  Operand add(const Operand& a, const Operand& b) { return binary(Binary::Kind::add, a, b); }
  Operand multiply(const Operand& a, const Operand& b) { return binary(Binary::Kind::multiply, a, b); }

 private:
  ValueId place(const Operand& operand);

  Graph graph_;
  WholeNumbers whole_numbers_;
  double macs_ = 0;
  std::string source_;
  std::map<std::shared_ptr<const void>, ValueId> placed_;
  std::map<std::shared_ptr<const void>, std::string> constant_names_;
};

}  // namespace nngen
