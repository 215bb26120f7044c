// From the texts of arguments to the library's values.
#include <charconv>

#include "base/error.h"
#include "cli/commands.h"

namespace nngen {
namespace {

// "1x3x416x416"; empty if the text is not of that kind.
Shape parse_sizes(std::string_view text) {
  Shape sizes;
  for (const char *next = text.data(), *last = next + text.size();;) {
    int size = 0;
    const auto [end, error] = std::from_chars(next, last, size);
    if (error != std::errc{} || size <= 0 || (end != last && *end != 'x')) return {};
    sizes.push_back(size);
    if (end == last) return sizes;
    next = end + 1;
  }
}

}  // namespace

Data data_at(const std::vector<std::string>& paths) {
  Data data;
  for (const std::string& path : paths) data.push_back({path});
  return data;
}

Options parsed_options(const BuildArguments& arguments) {
  Options options = arguments.options;
  options.calibrate = data_at(arguments.calibration);
  if (arguments.array) {
    const Shape sizes = parse_sizes(*arguments.array);
    if (sizes.size() != 3)
      refuse("--array takes PIXELSxINPUTSxOUTPUTS, such as 2x16x16, not '{}'", *arguments.array);
    options.array = {static_cast<int>(sizes[0]), static_cast<int>(sizes[1]), static_cast<int>(sizes[2])};
  }
  for (const std::string& text : arguments.input_shapes) {
    const size_t equals = text.rfind('=');
    const bool is_named = equals != std::string::npos;
    const Shape shape = parse_sizes(is_named ? text.substr(equals + 1) : text);
    if (shape.empty()) refuse("--input-shape takes [NAME=]SIZES, such as 1x3x416x416, not '{}'", text);
    if (!options.input_shape.emplace(is_named ? text.substr(0, equals) : "", shape).second) {
      refuse("--input-shape {} gives an input a second shape; give NAME=SIZES once for each input", text);
    }
  }
  check_options(options);
  return options;
}

}  // namespace nngen
