#pragma once

#include <nlohmann/json.hpp>

#include "host/plan.h"

// Host parts as the manifest has them, and so as the Python that runs them reads them.
namespace nngen {

nlohmann::ordered_json host_entry(const std::vector<HostTensor>& tensors);
nlohmann::ordered_json host_entry(const HostPart& part);
std::vector<HostTensor> host_tensors_of(const nlohmann::json& entries);

}  // namespace nngen
