#pragma once

#include "host/client.h"
#include "import/import.h"
#include "import/onnx/model.h"

namespace nngen::onnx_import {

struct SurveyedTensor : HostTensor {
  std::optional<Operand> constant;
  bool may_cross = true;  // Between the host and the accelerator.
  bool is_initializer = false;

  bool is_computed() const { return !constant && !is_initializer; }
};
using SurveyedTensors = std::map<std::string, SurveyedTensor>;

struct SurveyedNode {
  const ModelNode* node = nullptr;
  std::string reason;  // Why it is on the host; empty if it is not.
  double macs = 0;
  bool has_function = false;

  bool is_on_host() const { return !reason.empty(); }
};

// A model with its constants and shape arithmetic folded, and what the hardware can do of the rest.
struct Survey {
  std::vector<SurveyedNode> nodes;  // Only those that an output needs; each after those that it reads.
  SurveyedTensors tensors;
  std::vector<std::string> inputs;
  std::vector<ModelPort> outputs;

  // Those of these names that are computed, each once.
  std::vector<std::string> computed(const std::vector<std::string>& names) const;
};

// ONNX Runtime says what each node gives that the hardware cannot run.
Survey survey_model(const ParsedModel& model, const ImportOptions& options, HostClient& host);

}  // namespace nngen::onnx_import
