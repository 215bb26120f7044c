#pragma once

#include <functional>

#include "import/darknet/config.h"
#include "import/darknet/weights.h"
#include "import/model_writer.h"

namespace nngen::darknet_import {

struct LayerOutput {
  std::string tensor;
  int64_t channels = 0, height = 0, width = 0;
  std::optional<DetectionHead> head;
};

// The layers translated so far.
struct DarknetNetwork {
  ModelWriter writer;
  WeightsFile weights;
  LayerOutput input;
  std::vector<LayerOutput> layers;

  // A negative index counts back from the layer being translated.
  const LayerOutput& layer(int64_t index) const;
  const LayerOutput& previous() const { return layers.empty() ? input : layer(-1); }
};

using LayerTranslator = std::function<LayerOutput(DarknetNetwork&, ConfigSection&)>;
const std::map<std::string, LayerTranslator>& layer_translators();

}  // namespace nngen::darknet_import
