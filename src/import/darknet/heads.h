#pragma once

#include "import/darknet/sections.h"

// A head computes nothing here: it marks its input as an output, with what the host needs to decode it.
namespace nngen::darknet_import {

SectionOutput translate_yolo(DarknetNetwork& net, ConfigSection& section);
SectionOutput translate_region(DarknetNetwork& net, ConfigSection& section);

}  // namespace nngen::darknet_import
