#pragma once

#include "import/split/survey.h"

namespace nngen::onnx_import {

// Sends more nodes to the host, each with its reason, where that saves crossings and little work is lost.
void choose_border(Survey& survey);

}  // namespace nngen::onnx_import
