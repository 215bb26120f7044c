#pragma once

#include <nlohmann/json.hpp>
#include <string>

namespace nngen {

using OrderedJson = nlohmann::ordered_json;

// A model's names need not be valid UTF-8.
inline std::string json_text(const OrderedJson& json) {
  return json.dump(2, ' ', false, OrderedJson::error_handler_t::replace) + "\n";
}

}  // namespace nngen
