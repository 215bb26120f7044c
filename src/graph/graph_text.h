#pragma once

#include "graph/graph.h"

// The float graph as text, and the pieces that later stages print alike. %N is the value with that id.
namespace nngen {

std::string graph_text(const Graph& graph);

// "conv(%0, %1, %2) kernel=3x3". Attributes at their defaults are left out.
std::string operation_text(const Operator& op, const std::vector<ValueId>& inputs);

// Each of these begins with a space, or is empty.
std::string attributes_text(const Operator& op);
std::string sources_text(const std::vector<std::string>& sources);

std::string ids_text(const std::vector<ValueId>& ids);
std::string declaration_text(ValueId id, const std::string& name, const Shape& shape);
std::string port_line(std::string_view direction, const Port& port, const Shape& shape);

// A line for each of `ids` that is a constant and not yet in `printed`.
std::string constant_lines(const std::vector<Value>& values, const std::vector<ValueId>& ids,
                           std::vector<bool>& printed);

// A few elements in full, or the range of many.
std::string elements_text(const std::vector<float>& elements);

}  // namespace nngen
