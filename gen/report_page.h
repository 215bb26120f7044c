#pragma once

#include "design/design.h"

namespace nngen {

// report.json, and report.html: one page that holds the same data and draws it.
DesignFiles report_files(const std::string& report_json);

// Those two files again, with a measurement such as the text of sim.json under a key.
DesignFiles report_files_with(const std::string& report_json, const char* key,
                              const std::string& measurement_json);

}  // namespace nngen
