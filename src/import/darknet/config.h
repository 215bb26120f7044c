#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

namespace nngen::darknet_import {

// One [section] of a .cfg file. Reading a key takes it out, so that nothing is silently ignored.
class ConfigSection {
 public:
  std::string type;
  int line = 0;
  std::map<std::string, std::string> unread;

  std::optional<std::string> text(const std::string& key);
  std::vector<float> reals(const std::string& key);  // Empty if the key is absent.
  std::vector<int64_t> integers(const std::string& key);
  float real(const std::string& key, float fallback);
  int64_t integer(const std::string& key, int64_t fallback, int64_t least = 0);
};

std::vector<ConfigSection> parse_config(const std::string& text);

}  // namespace nngen::darknet_import
