#pragma once

#include "import/split/survey.h"

namespace nngen::onnx_import {

// Groups the host's nodes into parts, with as few pauses in the accelerator's frame as their order allows.
HostPlan plan_host_parts(const ParsedModel& model, const Survey& survey);

// The other nodes, as a model with a port for each tensor that crosses.
ParsedModel accelerator_model(const ParsedModel& model, const Survey& survey);

}  // namespace nngen::onnx_import
