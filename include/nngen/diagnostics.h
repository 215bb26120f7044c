#pragma once

#include <functional>
#include <string_view>

namespace nngen {

// Told, now and then, which long activity is under way and what fraction of it is done. May be empty.
using Progress = std::function<void(std::string_view activity, double fraction)>;

// The library prints nothing: it calls these, on the caller's thread. To cancel a call, throw from `progress`
// an exception that is no std::runtime_error.
struct Diagnostics {
  Progress progress;
  std::function<void(std::string_view message)> warning;
  // Given the replacing of a design folder to run, so that the caller may hold signals back meanwhile.
  std::function<void(const std::function<void()>& work)> uninterrupted;

  void report(std::string_view activity, double fraction = 0) const {
    if (progress) progress(activity, fraction);
  }
  void warn(std::string_view message) const {
    if (warning) warning(message);
  }
};

}  // namespace nngen
