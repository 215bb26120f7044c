#pragma once

#include <optional>
#include <string>
#include <vector>

#include "base/metadata.h"
#include "base/tensor.h"
#include "nngen/diagnostics.h"

namespace nngen {

// What a detector's file says of it. Each is empty if the file is silent.
struct DetectorFacts {
  std::string task;  // Ultralytics' word: detect, pose, segment, obb, classify...
  bool is_rt_detr = false;
  std::optional<bool> end_to_end;  // Whether it picks its best boxes itself, without suppression.
  bool ends_in_nms = false;
  Shape keypoints;  // How many, and the numbers for each.
  std::vector<std::string> names;
  std::string ssd_postprocess;  // JSON.
};

// Metadata that cannot be read gets a warning, and counts for nothing.
DetectorFacts read_detector_facts(const Metadata& metadata, const Diagnostics& diagnostics);

}  // namespace nngen
