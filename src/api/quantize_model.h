#pragma once

#include "api/build_model.h"
#include "api/model_runner.h"
#include "io/stage_dump.h"
#include "quantize/balanced.h"

// The quantizer as the caller's options ask for it. Both fill in the build's integer graph and its record.
namespace nngen {

struct QuantizeJob {
  const Options& options;
  QuantizeOptions quantizing;
  CycleEstimator cycles_of;
  const StageDump& dump;
  const Diagnostics& diagnostics;
  ModelRunner runner;
};

void sketch_model(Build& build, const Graph& simplified, const QuantizeJob& job);
void quantize_model(Build& build, Graph simplified, const QuantizeJob& job);

}  // namespace nngen
