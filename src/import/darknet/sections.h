#pragma once

#include <functional>

#include "import/darknet/config.h"
#include "import/darknet/weights.h"
#include "import/model_writer.h"

namespace nngen::darknet_import {

struct SectionOutput {
  std::string tensor;
  int64_t channels = 0, height = 0, width = 0;
  std::optional<DetectionHead> head;
};

// The layers translated so far.
struct DarknetNetwork {
  ModelWriter writer;
  WeightsFile weights;
  SectionOutput input;
  std::vector<SectionOutput> layers;

  // A negative index counts back from the layer being translated.
  const SectionOutput& layer(int64_t index) const;
  const SectionOutput& previous() const { return layers.empty() ? input : layer(-1); }
};

using SectionTranslator = std::function<SectionOutput(DarknetNetwork&, ConfigSection&)>;
const std::map<std::string, SectionTranslator>& section_translators();

}  // namespace nngen::darknet_import
