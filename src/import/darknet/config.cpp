#include "import/darknet/config.h"

#include <boost/algorithm/string.hpp>
#include <boost/lexical_cast/try_lexical_convert.hpp>
#include <cmath>
#include <sstream>

#include "base/error.h"

namespace nngen::darknet_import {
namespace {

constexpr float largest_integer = 1 << 20;  // A product of three still fits 64 bits.

template <typename Number>
Number single(const std::string& key, const std::vector<Number>& values, Number fallback) {
  if (values.size() > 1) refuse("'{}' takes one number", key);
  return values.empty() ? fallback : values.front();
}

}  // namespace

std::optional<std::string> ConfigSection::text(const std::string& key) {
  const auto entry = unread.extract(key);
  return entry ? std::optional(entry.mapped()) : std::nullopt;
}

std::vector<float> ConfigSection::reals(const std::string& key) {
  const std::optional<std::string> value = text(key);
  if (!value) return {};
  std::vector<std::string> words;
  boost::split(words, boost::trim_right_copy_if(*value, boost::is_any_of(",")), boost::is_any_of(","));
  std::vector<float> numbers;
  for (const std::string& word : words) {
    if (!boost::conversion::try_lexical_convert(word, numbers.emplace_back()) ||
        !std::isfinite(numbers.back()))
      refuse("'{}' takes numbers, not '{}'", key, word);
  }
  return numbers;
}

std::vector<int64_t> ConfigSection::integers(const std::string& key) {
  std::vector<int64_t> numbers;
  for (const float value : reals(key)) {
    if (value != std::floor(value) || std::abs(value) > largest_integer)
      refuse("'{}' takes whole numbers up to {}, not {}", key, largest_integer, value);
    numbers.push_back(static_cast<int64_t>(value));
  }
  return numbers;
}

float ConfigSection::real(const std::string& key, float fallback) {
  return single(key, reals(key), fallback);
}

int64_t ConfigSection::integer(const std::string& key, int64_t fallback, int64_t least) {
  const int64_t value = single(key, integers(key), fallback);
  if (value < least) refuse("'{}' must be given as {} or more", key, least);
  return value;
}

// Sections repeat and blanks mean nothing anywhere, so this is no INI file.
std::vector<ConfigSection> parse_config(const std::string& text) {
  std::istringstream lines(text.starts_with("\xEF\xBB\xBF") ? text.substr(3) : text);
  std::vector<ConfigSection> sections;
  int number = 0;
  for (std::string line; std::getline(lines, line);) {
    ++number;
    line = line.substr(0, line.find_first_of("#;"));
    std::erase_if(line, boost::is_space());
    const size_t equals = line.find('=');
    if (line.starts_with('[') && line.ends_with(']')) {
      sections.push_back({line.substr(1, line.size() - 2), number});
    } else if (equals != std::string::npos && !sections.empty()) {
      sections.back().unread.emplace(line.substr(0, equals),
                                     line.substr(equals + 1));  // Darknet takes the first.
    } else if (!line.empty()) {
      refuse("line {} is neither a [section] nor a key=value in one; give a Darknet .cfg file", number);
    }
  }
  return sections;
}

}  // namespace nngen::darknet_import
