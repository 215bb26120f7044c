#pragma once

#include <cstring>
#include <string_view>

#include "base/error.h"
#include "format_generated.h"

// Checked access to a verified file, in which any vector may be absent.
namespace nngen::tflite_import {

namespace format = tflite_format;

// The verifier does not check the alignment of 64-bit elements, so they are copied as bytes.
template <typename Element = int64_t, typename Stored>
std::vector<Element> elements(const flatbuffers::Vector<Stored>* vector) {
  std::vector<Stored> stored(vector ? vector->size() : 0);
  if (!stored.empty()) std::memcpy(stored.data(), vector->Data(), stored.size() * sizeof(Stored));
  return {stored.begin(), stored.end()};
}

template <typename Table>
const Table& entry(const flatbuffers::Vector<flatbuffers::Offset<Table>>* tables, int64_t index,
                   const char* kind) {
  const int64_t count = tables ? tables->size() : 0;
  if (index < 0 || index >= count)
    refuse("the file is damaged: it uses {} {} and has {}", kind, index, count);
  return *tables->Get(index);
}

inline std::string_view bytes_of(const flatbuffers::Vector<uint8_t>* vector) {
  return vector ? std::string_view(reinterpret_cast<const char*>(vector->Data()), vector->size()) : "";
}

}  // namespace nngen::tflite_import
