#pragma once

#include <string>

#include "hardware/hardware.h"

// A design's hardware.yaml.
namespace nngen {

std::string hardware_yaml(const Hardware& hardware);
Hardware parse_hardware_yaml(const std::string& text, const std::string& file);

}  // namespace nngen
