#include "design/frames.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <random>

#include "base/error.h"
#include "io/files.h"
#include "io/names.h"
#include "io/npy.h"
#include "ops/shape_rules.h"

namespace nngen {
namespace {

namespace fs = std::filesystem;

// The frames of one input, made only when they are asked for.
struct InputSource {
  int64_t count = 0;
  std::function<std::vector<float>(int64_t frame)> values;
};

bool holds_frames(const Shape& array, const Shape& frame) {
  if (frame.empty()) return array.size() <= 1;
  const bool lacks_batch_axis = frame[0] == 1 && array == Shape(frame.begin() + 1, frame.end());
  return lacks_batch_axis || (array.size() == frame.size() && array[0] % frame[0] == 0 &&
                              std::equal(frame.begin() + 1, frame.end(), array.begin() + 1));
}

std::string shape_advice(const Shape& array, const Shape& frame) {
  if (array.size() >= 3) {
    Shape channels_first = array, channels_last = array;
    std::rotate(channels_first.end() - 3, channels_first.end() - 1, channels_first.end());
    std::rotate(channels_last.end() - 3, channels_last.end() - 2, channels_last.end());
    if (holds_frames(channels_first, frame)) {
      return "the array looks NHWC and the model is NCHW: convert it with numpy.moveaxis(array, -1, -3)";
    }
    if (holds_frames(channels_last, frame)) {
      return "the array looks NCHW and the model is NHWC: convert it with numpy.moveaxis(array, -3, -1)";
    }
  }
  return "give that shape, or several frames concatenated along axis 0";
}

InputSource array_frames(const ModelInput& input, const fs::path& path) {
  const std::string bytes = read_file(path);
  FloatTensor array = decode_npy(bytes, path.string());
  if (is_npy_of_type(bytes, input.port.type)) array = in_real_terms(std::move(array), input.port);
  if (array.data.empty() || !holds_frames(array.shape, input.shape)) {
    refuse("'{}' has the shape {}, but the input '{}' has the shape {}; {}", path.string(),
           shape_text(array.shape), input.name, shape_text(input.shape),
           shape_advice(array.shape, input.shape));
  }
  const auto bad =
      std::find_if(array.data.begin(), array.data.end(), [](float v) { return !std::isfinite(v); });
  if (bad != array.data.end()) {
    refuse("'{}' holds {} at element {}; give finite values", path.string(), *bad, bad - array.data.begin());
  }
  const int64_t size = element_count(input.shape), count = std::ssize(array.data) / size;
  return {count, [size, data = std::move(array.data)](int64_t frame) {
            return std::vector(data.begin() + frame * size, data.begin() + (frame + 1) * size);
          }};
}

int64_t pictures_in_frame(const ModelInput& input) { return input.shape.size() == 4 ? input.shape[0] : 1; }

InputSource image_frames(const ModelInput& input, const fs::path& path) {
  if (!input.image) {
    refuse("the input '{}' of shape {} is no picture of 1 or 3 channels; give a .npy array in place of '{}'",
           input.name, shape_text(input.shape), path.string());
  }
  const std::vector<fs::path> files = fs::is_directory(path) ? list_images(path) : std::vector{path};
  if (files.empty()) refuse("the folder '{}' holds no PNG, JPEG, BMP, GIF, PNM or TGA image", path.string());
  const int64_t batch = pictures_in_frame(input);
  if (std::ssize(files) % batch != 0) {
    refuse("the input '{}' takes {} images a frame, but '{}' gives {}; give a multiple of {}", input.name,
           batch, path.string(), files.size(), batch);
  }
  return {std::ssize(files) / batch, [files, batch, format = *input.image](int64_t frame) {
            std::vector<float> values;
            for (int64_t i = frame * batch; i < (frame + 1) * batch; ++i) {
              append_image(read_image(files[i], format.channels), format, values);
            }
            return values;
          }};
}

InputSource open_frames(const ModelInput& input, const fs::path& path) {
  if (!fs::exists(path)) {
    refuse("'{}' does not exist; the input '{}' needs a .npy array, an image or a folder of images",
           path.string(), input.name);
  }
  return fs::is_directory(path) || is_image_file(path) ? image_frames(input, path)
                                                       : array_frames(input, path);
}

std::vector<fs::path> path_of_each_input(const std::vector<ModelInput>& inputs,
                                         const std::vector<std::string>& arguments) {
  std::vector<std::string> names;
  names.reserve(inputs.size());
  for (const ModelInput& input : inputs) names.push_back(input.name);
  const std::string advice = fmt::format("give NAME=PATH once for each of: {}", fmt::join(names, ", "));
  std::vector<fs::path> paths(inputs.size());
  for (const std::string& argument : arguments) {
    const auto is_named = [&](const std::string& name) { return argument.starts_with(name + "="); };
    const auto named = std::find_if(names.begin(), names.end(), is_named);
    if (named == names.end() && names.size() != 1) refuse("'{}' names no input; {}", argument, advice);
    const size_t index = named == names.end() ? 0 : named - names.begin();
    if (!paths[index].empty()) refuse("the input '{}' is given twice; {}", names[index], advice);
    paths[index] = argument.substr(named == names.end() ? 0 : named->size() + 1);
  }
  for (size_t i = 0; i < paths.size(); ++i) {
    if (paths[i].empty()) refuse("the input '{}' has no data; {}", names[i], advice);
  }
  return paths;
}

}  // namespace

std::vector<int64_t> even_steps(int64_t count, int64_t most) {
  std::vector<int64_t> indices(std::min(count, most));
  for (int64_t i = 0; i < std::ssize(indices); ++i) indices[i] = i * count / std::ssize(indices);
  return indices;
}

std::vector<Frame> read_frames(const std::vector<ModelInput>& inputs,
                               const std::vector<std::string>& arguments, int64_t most) {
  const std::vector<fs::path> paths = path_of_each_input(inputs, arguments);
  std::vector<Frame> frames;
  int64_t count = 0;
  for (size_t i = 0; i < inputs.size(); ++i) {
    const InputSource source = open_frames(inputs[i], paths[i]);
    if (i > 0 && source.count != count) {
      refuse("'{}' holds {} frames and '{}' holds {}; give each input the same number", paths[0].string(),
             count, paths[i].string(), source.count);
    }
    count = source.count;
    const std::vector<int64_t> chosen = even_steps(count, most);
    frames.resize(chosen.size());
    for (size_t f = 0; f < chosen.size(); ++f)
      frames[f].push_back({inputs[i].shape, source.values(chosen[f])});
  }
  return frames;
}

Frame synthetic_frame(const std::vector<ModelInput>& inputs, uint32_t seed) {
  std::mt19937 random(seed);
  Frame frame;
  for (const ModelInput& input : inputs) {
    std::vector<float> values;
    if (const auto& format = input.image) {
      for (int64_t i = 0; i < pictures_in_frame(input); ++i) {
        append_image(synthetic_image(format->width, format->height, format->channels, random()), *format,
                     values);
      }
    } else {
      values.resize(element_count(input.shape));
      const std::optional<Grid> grid = input.port.holds_codes() ? input.port.grid : std::nullopt;
      const float low = grid ? grid->low() : -1, high = grid ? grid->high() : 1;
      for (float& value : values)
        value = low + (high - low) * std::ldexp(static_cast<float>(random() >> 8), -24);
    }
    frame.push_back({input.shape, std::move(values)});
  }
  return frame;
}

std::vector<std::string> range_warnings(const IntegerGraph& graph, const std::vector<Frame>& frames) {
  std::vector<std::string> warnings;
  for (size_t i = 0; i < graph.inputs.size(); ++i) {
    const int half_codes = 1 << (graph.values[graph.inputs[i].value].bits - 1);
    double low = HUGE_VAL, high = -HUGE_VAL;
    for (const Part& part : graph.inputs[i].parts) {
      low = std::min(low, part.quantization.scale * (-half_codes - part.quantization.zero_point));
      high = std::max(high, part.quantization.scale * (half_codes - 1 - part.quantization.zero_point));
    }
    float least = HUGE_VALF, most = -HUGE_VALF;
    for (const Frame& frame : frames) {
      const auto [first, last] = std::minmax_element(frame[i].data.begin(), frame[i].data.end());
      least = std::min(least, *first);
      most = std::max(most, *last);
    }
    if (const auto& grid = graph.inputs[i].grid; grid && most > least && most - least < 4 * grid->scale) {
      warnings.push_back(fmt::format(
          "the data for '{}' spans {:.4g} to {:.4g}, a few codes of the model's range of {:.4g} to {:.4g}; "
          "scale it as the model expects, or build with --mean and --std for images",
          graph.inputs[i].name, least, most, low, high));
    }
    const double margin = (high - low) / 4;
    if (least >= low - margin && most <= high + margin) continue;
    warnings.push_back(
        fmt::format("the data for '{}' spans {:.4g} to {:.4g}, far outside the calibrated range of {:.4g} to "
                    "{:.4g}, and is "
                    "clipped; scale it as the model expects, or build with --calibrate on data like it",
                    graph.inputs[i].name, least, most, low, high));
  }
  return warnings;
}

std::vector<std::string> output_file_names(const IntegerGraph& graph) {
  std::vector<std::string> names;
  names.reserve(graph.outputs.size());
  for (const IntegerPort& output : graph.outputs) names.push_back(output.name);
  names = distinct_file_stems(names);
  for (std::string& name : names) name += ".npy";
  return names;
}

FloatTensor in_model_terms(FloatTensor reals, const Port& port) {
  if (!port.holds_codes()) return reals;
  const Grid grid = port.grid.value_or(Grid{});
  for (float& value : reals.data)
    value = value / grid.scale + static_cast<float>(grid.zero_point + code_offset(port.type));
  return reals;
}

FloatTensor in_real_terms(FloatTensor own, const Port& port) {
  if (!port.holds_codes()) return own;
  const Grid grid = port.grid.value_or(Grid{});
  for (float& value : own.data)
    value = grid.scale * (value - static_cast<float>(grid.zero_point + code_offset(port.type)));
  return own;
}

FloatTensor concatenate_frames(const std::vector<Frame>& frames, size_t port) {
  FloatTensor result{frames.at(0)[port].shape, {}};
  if (frames.size() > 1 && result.shape.empty()) result.shape = {1};
  if (!result.shape.empty()) result.shape[0] *= std::ssize(frames);
  for (const Frame& frame : frames) {
    result.data.insert(result.data.end(), frame[port].data.begin(), frame[port].data.end());
  }
  return result;
}

}  // namespace nngen
