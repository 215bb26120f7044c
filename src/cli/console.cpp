#include "cli/console.h"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <boost/algorithm/string/replace.hpp>
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <set>
#include <string>
#include <utility>

#include "io/names.h"
#include "nngen/options.h"

namespace nngen {
namespace {

using ProgressClock = std::chrono::steady_clock;

struct ProgressState {
  bool on_terminal = isatty(STDERR_FILENO) != 0;
  bool bar_is_shown = false;
  std::set<std::string> labels;  // Labels may alternate, and each is announced once.
  ProgressClock::time_point shown_at;
};

ProgressState& progress_state() {
  static ProgressState state;
  return state;
}

std::string styled(const std::string& text, const char* style, int stream) {
  return isatty(stream) != 0 && std::getenv("NO_COLOR") == nullptr
             ? fmt::format("\033[{}m{}\033[0m", style, text)
             : text;
}

// Names from TensorFlow hold semicolons, and the advice should survive being pasted into a shell.
std::string shell_word(const std::string& text) {
  const auto is_plain = [](unsigned char c) {
    return std::isalnum(c) || std::string_view("_-.,/:").find(c) != std::string_view::npos;
  };
  if (std::ranges::all_of(text, is_plain)) return text;
  return "'" + boost::replace_all_copy(text, "'", R"('\'')") + "'";
}

std::string as_flag(const std::string& name, const std::string& value) {
  const std::string flag = "--" + (name == "testbench" ? "export" : boost::replace_all_copy(name, "_", "-"));
  return value.empty() ? flag : flag + " " + (name == "outputs" ? shell_word(value) : value);
}

std::string with_flags(std::string_view text) { return printable(spell_options(text, as_flag)); }

void erase_bar() {
  if (std::exchange(progress_state().bar_is_shown, false)) std::fputs("\r\033[K", stderr);
}

}  // namespace

void print_result(std::string_view text) {
  erase_bar();
  fmt::print("{}", printable(text));
  std::fflush(stdout);
}

void print_verdict(std::string_view text) {
  const size_t end = text.find('\n');
  erase_bar();
  fmt::print("{}", styled(printable(text.substr(0, end)), "1", STDOUT_FILENO));
  print_result(with_flags(text.substr(end)));
}

void print_warning(std::string_view message) {
  erase_bar();
  fmt::print(stderr, "{} {}\n", styled("warning:", "1;33", STDERR_FILENO), with_flags(message));
}

void print_error(std::string_view message) {
  erase_bar();
  fmt::print(stderr, "{} {}\n", styled("error:", "1;31", STDERR_FILENO), with_flags(message));
}

void show_progress(std::string_view label, double fraction) {
  using namespace std::chrono_literals;
  ProgressState& state = progress_state();
  const bool is_new = state.labels.emplace(label).second;
  if (!is_new && ProgressClock::now() - state.shown_at < (state.on_terminal ? 100ms : 10'000ms)) return;
  state.shown_at = ProgressClock::now();
  const int percent = static_cast<int>(100 * std::clamp(fraction, 0.0, 1.0));
  if (state.on_terminal) {
    fmt::print(stderr, "\r[{:<25}] {:3}% {:.44}\033[K", std::string(percent / 4, '#'), percent, label);
    state.bar_is_shown = true;
  } else {
    fmt::print(stderr, "{}{}\n", label, is_new ? "..." : fmt::format(": {}%", percent));
  }
}

}  // namespace nngen
