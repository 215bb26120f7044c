#pragma once

#include "import/darknet/layers.h"

// A head computes nothing here: it marks its input as an output, with what the host needs to decode it.
namespace nngen::darknet_import {

LayerOutput translate_yolo(DarknetNetwork& net, ConfigSection& section);
LayerOutput translate_region(DarknetNetwork& net, ConfigSection& section);

}  // namespace nngen::darknet_import
