#include "import/model_writer.h"

namespace nngen {

ModelWriter::ModelWriter() { model.opset = 21; }

std::string ModelWriter::unique_name(const std::string& name) {
  std::string candidate = name;
  while (!uses_.emplace(candidate, 1).second) candidate = name + "_" + std::to_string(++uses_[name]);
  return candidate;
}

void ModelWriter::begin_operator(const std::string& name) {
  operator_ = name;
  last_result_.clear();
}

std::string ModelWriter::node(const std::string& type, const Names& inputs,
                              const NodeAttributes& attributes) {
  return last_result_ = nodes(type, inputs, 1, attributes).front();
}

Names ModelWriter::nodes(const std::string& type, const Names& inputs, size_t outputs,
                         const NodeAttributes& attributes) {
  Names results(outputs);
  for (std::string& result : results) result = unique_name(operator_ + "/" + type);
  model.nodes.push_back({operator_, type, inputs, results, attributes});
  last_result_.clear();
  return results;
}

void ModelWriter::define(const std::string& name, const std::string& value) {
  if (value != last_result_ || model.nodes.back().outputs != Names{value}) node("Identity", {value});
  model.nodes.back().outputs = {name};
}

std::string ModelWriter::constant(const Operand& value) {
  std::string name = unique_name(operator_ + "/constant");
  model.initializers[name] = value;
  return name;
}

std::string ModelWriter::list(const Shape& values) {
  return constant(Operand::constant(IntegerTensor{{std::ssize(values)}, values}));
}

std::string ModelWriter::transpose(const std::string& x, const Shape& permutation) {
  return node("Transpose", {x}, {{"perm", permutation}});
}

std::string ModelWriter::clip(const std::string& x, float low, float high) {
  return node("Clip", {x, scalar(low), scalar(high)});
}

std::string ModelWriter::slice(const std::string& x, int64_t axis, int64_t start, int64_t end, int64_t step) {
  return node("Slice", {x, list({start}), list({end}), list({axis}), list({step})});
}

}  // namespace nngen
