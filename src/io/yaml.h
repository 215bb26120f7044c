#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

namespace YAML {
class Node;
}

namespace nngen {

// A YAML mapping, read strictly: an unknown, repeated or missing key, or a value of the wrong kind or
// outside its range, is refused with file and line.
class YamlMap {
 public:
  using Names = std::vector<std::string_view>;

  static YamlMap parse(const std::string& text, const std::string& file, const Names& keys);

  bool has(const std::string& key) const;
  std::vector<std::string> keys() const;
  YamlMap map(const std::string& key, const Names& keys = {}) const;  // Without names, any key is known.
  std::string text(const std::string& key) const;
  std::vector<std::string> texts(const std::string& key) const;  // One text, or a list of them.
  bool flag(const std::string& key) const;
  double number(const std::string& key, double low, double high) const;
  int64_t integer(const std::string& key, int64_t low, int64_t high) const;
  int64_t power_of_two(const std::string& key, int64_t low, int64_t high) const;
  std::vector<int64_t> integers(const std::string& key, int64_t low, int64_t high) const;
  size_t choice(const std::string& key, const Names& choices) const;  // An index into the choices.

  // Unless the condition holds, refuses with "KEY must be EXPECTATION".
  void require(bool condition, const std::string& key, const std::string& expectation) const;
  [[noreturn]] void refuse_key(const std::string& key, const std::string& problem) const;
  // Refuses a file whose `format` is newer than this release reads.
  void require_format(int newest) const;

 private:
  YamlMap(const YAML::Node& node, std::string file, const Names& keys);
  YAML::Node value(const std::string& key) const;

  std::shared_ptr<const YAML::Node> node_;
  std::string file_;
};

}  // namespace nngen
