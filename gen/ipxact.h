#pragma once

#include <map>
#include <string>

#include "hardware/hardware.h"

namespace nngen {

// The IP as Vivado's catalogue takes it, path to text: component.xml (IEEE 1685-2009), hdl/ and xgui/.
std::map<std::string, std::string> ip_package(const Hardware& hardware);

}  // namespace nngen
