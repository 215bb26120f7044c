#include "io/yaml.h"

#include <fmt/format.h>
#include <yaml-cpp/eventhandler.h>
#include <yaml-cpp/yaml.h>

#include <algorithm>
#include <bit>
#include <charconv>
#include <optional>
#include <set>
#include <sstream>

#include "base/error.h"
#include "io/names.h"

namespace nngen {
namespace {

[[noreturn]] void refuse_at(const std::string& file, const YAML::Mark& mark, const std::string& problem) {
  refuse("{}:{}: {}", file, std::max(mark.line, 0) + 1, problem);
}

// yaml-cpp's own conversion would read 0360 as octal.
std::optional<int64_t> integer_within(const YAML::Node& node, int64_t low, int64_t high) {
  if (!node.IsScalar()) return std::nullopt;
  const std::string& digits = node.Scalar();
  const bool is_hex = digits.starts_with("0x");
  const char* last = digits.data() + digits.size();
  int64_t result = 0;
  const auto [end, error] = std::from_chars(digits.data() + (is_hex ? 2 : 0), last, result, is_hex ? 16 : 10);
  if (error != std::errc{} || end != last || result < low || result > high) return std::nullopt;
  return result;
}

// At a comma outside brackets, yaml-cpp 0.7 starts empty documents until the memory is full.
class ProgressCheck : public YAML::EventHandler {
 public:
  void read(const std::string& text) {
    std::istringstream stream(text);
    for (YAML::Parser parser(stream); parser.HandleNextDocument(*this);) {
    }
  }

 private:
  using Style = YAML::EmitterStyle::value;

  void OnDocumentStart(const YAML::Mark& mark) override {
    if (mark.pos == last_start_) throw YAML::ParserException(mark, "a stray comma or sign");
    last_start_ = mark.pos;
  }
  void OnDocumentEnd() override {}
  void OnNull(const YAML::Mark&, YAML::anchor_t) override {}
  void OnAlias(const YAML::Mark&, YAML::anchor_t) override {}
  void OnScalar(const YAML::Mark&, const std::string&, YAML::anchor_t, const std::string&) override {}
  void OnSequenceStart(const YAML::Mark&, const std::string&, YAML::anchor_t, Style) override {}
  void OnSequenceEnd() override {}
  void OnMapStart(const YAML::Mark&, const std::string&, YAML::anchor_t, Style) override {}
  void OnMapEnd() override {}

  int last_start_ = -1;
};

}  // namespace

YamlMap YamlMap::parse(const std::string& text, const std::string& file, const Names& keys) {
  std::vector<YAML::Node> documents;
  try {
    ProgressCheck().read(text);
    documents = YAML::LoadAll(text);
  } catch (const YAML::Exception& error) {
    refuse_at(file, error.mark,
              "not valid YAML (" + error.msg + "); write 'key: value', indented with spaces and not tabs");
  }
  std::erase_if(documents, [](const YAML::Node& document) { return document.IsNull(); });
  if (documents.size() > 1) refuse_at(file, documents[1].Mark(), "a second document starts; keep only one");
  return {documents.empty() ? YAML::Node() : documents[0], file, keys};
}

YamlMap::YamlMap(const YAML::Node& node, std::string file, const Names& keys)
    : node_(std::make_shared<const YAML::Node>(node)), file_(std::move(file)) {
  const std::string known = fmt::format("{}", fmt::join(keys, ", "));
  if (!node.IsMap()) refuse_at(file_, node.Mark(), "expected lines of 'key: value' with the keys " + known);
  std::set<std::string> seen;
  for (const auto& entry : node) {
    const std::string key = entry.first.Scalar();
    if (!keys.empty() && std::ranges::count(keys, key) == 0) {
      refuse_at(file_, entry.first.Mark(),
                fmt::format("unknown key '{}'; the keys here are {}{}", key, known,
                            near_miss(key, {keys.begin(), keys.end()})));
    }
    if (!seen.insert(key).second) {
      refuse_at(file_, entry.first.Mark(), fmt::format("the key '{}' is given twice; keep one", key));
    }
  }
}

bool YamlMap::has(const std::string& key) const { return (*node_)[key].IsDefined(); }

std::vector<std::string> YamlMap::keys() const {
  std::vector<std::string> names;
  for (const auto& entry : *node_) names.push_back(entry.first.Scalar());
  return names;
}

YAML::Node YamlMap::value(const std::string& key) const {
  if (!has(key)) refuse_at(file_, node_->Mark(), fmt::format("the key '{}' is missing; add it", key));
  return (*node_)[key];
}

void YamlMap::require(bool condition, const std::string& key, const std::string& expectation) const {
  if (condition) return;
  const YAML::Node given = value(key);
  refuse_key(key, fmt::format("'{}' must be {}{}", key, expectation,
                              given.IsScalar() ? fmt::format(", not '{}'", given.Scalar()) : ""));
}

void YamlMap::refuse_key(const std::string& key, const std::string& problem) const {
  const auto is_key = [&](const auto& entry) { return entry.first.Scalar() == key; };
  refuse_at(file_, std::find_if(node_->begin(), node_->end(), is_key)->first.Mark(), problem);
}

void YamlMap::require_format(int newest) const {
  require(integer("format", 1, INT32_MAX) <= newest, "format",
          fmt::format("at most {} for this release of nngen-cpp", newest));
}

YamlMap YamlMap::map(const std::string& key, const Names& keys) const {
  require(value(key).IsMap(), key,
          keys.empty() ? "a mapping" : fmt::format("a mapping with the keys {}", fmt::join(keys, ", ")));
  return {value(key), file_, keys};
}

std::string YamlMap::text(const std::string& key) const {
  require(value(key).IsScalar() && !value(key).Scalar().empty(), key, "text");
  return value(key).Scalar();
}

std::vector<std::string> YamlMap::texts(const std::string& key) const {
  if (value(key).IsScalar()) return {text(key)};
  require(value(key).IsSequence(), key, "a value, or a list of values");
  std::vector<std::string> result;
  for (const auto& item : value(key)) {
    require(item.IsScalar(), key, "a list of plain values");
    result.push_back(item.Scalar());
  }
  return result;
}

bool YamlMap::flag(const std::string& key) const {
  bool result = false;
  require(YAML::convert<bool>::decode(value(key), result), key, "true or false");
  return result;
}

double YamlMap::number(const std::string& key, double low, double high) const {
  double result = 0;
  const bool valid = YAML::convert<double>::decode(value(key), result) && result >= low && result <= high;
  require(valid, key, fmt::format("a number from {} to {}", low, high));
  return result;
}

int64_t YamlMap::integer(const std::string& key, int64_t low, int64_t high) const {
  const auto result = integer_within(value(key), low, high);
  require(result.has_value(), key, fmt::format("a whole number from {} to {}, in plain digits", low, high));
  return result.value_or(low);
}

int64_t YamlMap::power_of_two(const std::string& key, int64_t low, int64_t high) const {
  const int64_t result = integer_within(value(key), low, high).value_or(0);
  require(std::has_single_bit(static_cast<uint64_t>(result)), key,
          fmt::format("a power of two from {} to {}", low, high));
  return result;
}

std::vector<int64_t> YamlMap::integers(const std::string& key, int64_t low, int64_t high) const {
  const std::string expectation = fmt::format("a list of whole numbers from {} to {}", low, high);
  require(value(key).IsSequence(), key, expectation);
  std::vector<int64_t> result;
  for (const auto& item : value(key)) {
    const auto parsed = integer_within(item, low, high);
    require(parsed.has_value(), key, expectation);
    result.push_back(parsed.value_or(low));
  }
  return result;
}

size_t YamlMap::choice(const std::string& key, const Names& choices) const {
  const auto found = std::find(choices.begin(), choices.end(), value(key).Scalar());
  require(found != choices.end(), key, fmt::format("one of {}", fmt::join(choices, ", ")));
  return found - choices.begin();
}

}  // namespace nngen
