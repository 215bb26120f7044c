#pragma once

#include "base/tensor.h"
#include "import/tflite/format.h"

namespace nngen::tflite_import {

// For each element that a sparse tensor stores, its row-major place in the dense one.
Shape stored_places(const format::Sparsity& sparsity, const Shape& shape);

}  // namespace nngen::tflite_import
