#pragma once

#include "base/metadata.h"

namespace nngen::tflite_import {

// The small text files in the zip that exporters append to a model. A damaged one is passed over.
Metadata attached_files(const std::string& bytes);

}  // namespace nngen::tflite_import
