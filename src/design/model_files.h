#pragma once

#include <string>
#include <string_view>

#include "design/design.h"

// The files under a design's model/. A decoder checks what it reads, and throws InputError.
namespace nngen {

std::string encode_float_graph(const Graph& graph);
Graph decode_float_graph(std::string_view bytes);

std::string encode_integer_graph(const IntegerGraph& graph);
IntegerGraph decode_integer_graph(std::string_view bytes);

std::string element_type_name(ElementType type);  // "float32"
std::string head_kind_name(DetectionHead::Kind kind);

// What `run`, `sim` and `synth` need of the board, the program and the image formats.
std::string encode_plan(const CompiledDesign& design);
// Fills those into a design that has its graph and hardware.
void decode_plan(std::string_view bytes, CompiledDesign& design);

// What a build for another clock needs besides: the rest of the board, and the record.
std::string encode_origin(const Board& board, const BuildRecord& record);
BuildRecord decode_origin(std::string_view bytes, CompiledDesign& design);

}  // namespace nngen
