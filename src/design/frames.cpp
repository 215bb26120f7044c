#include "design/frames.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <memory>
#include <random>

#include "base/error.h"
#include "graph/shape_rules.h"
#include "io/image_file.h"
#include "io/names.h"
#include "io/npy.h"

namespace nngen {
namespace {

namespace fs = std::filesystem;

// The frames of one input, made only when they are asked for.
struct InputSource {
  int64_t count = 0;
  std::function<std::vector<float>(int64_t frame)> values;
  PictureFiles pictures;
  std::vector<std::string> warnings;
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

// `read` takes the first element and a count.
InputSource array_frames(const ModelInput& input, const std::string& name, const Shape& shape,
                         bool has_own_type, const std::function<std::vector<float>(int64_t, int64_t)>& read) {
  if (element_count(shape) == 0 || !holds_frames(shape, input.shape)) {
    refuse("{} has the shape {}, but the input '{}' has the shape {}; {}", name, shape_text(shape),
           input.name, shape_text(input.shape), shape_advice(shape, input.shape));
  }
  const int64_t size = element_count(input.shape);
  const auto values = [=](int64_t frame) {
    FloatTensor part{input.shape, read(frame * size, size)};
    if (has_own_type) part = in_real_terms(std::move(part), input.port);
    const auto bad = std::ranges::find_if(part.data, [&](float value) { return !input.port.takes(value); });
    if (bad != part.data.end()) {
      refuse("{} holds {} at element {}; give finite values", name, *bad,
             frame * size + (bad - part.data.begin()));
    }
    return std::move(part.data);
  };
  return {element_count(shape) / size, values};
}

std::string feed_text(const Feed& feed) {
  const auto* path = std::get_if<fs::path>(&feed.source);
  return path ? "'" + path->string() + "'" : "the array";
}

InputSource npy_frames(const ModelInput& input, const fs::path& path) {
  const auto file = std::make_shared<const NpyFile>(path);
  return array_frames(input, feed_text({path}), file->shape(), file->has_type(input.port.type),
                      [file](int64_t first, int64_t count) { return file->read(first, count); });
}

InputSource memory_frames(const ModelInput& input, const Array& array) {
  if (element_count(array.shape) != std::ssize(array.values))
    refuse("an array of {} cannot hold {} values", shape_text(array.shape), array.values.size());
  return array_frames(
      input, "the array", array.shape, array.type == input.port.type, [&array](int64_t first, int64_t count) {
        return std::vector(array.values.begin() + first, array.values.begin() + first + count);
      });
}

std::vector<std::string> skipping_warnings(const ImageListing& listing) {
  std::vector<std::string> warnings;
  const auto warn = [&](const std::vector<fs::path>& skipped, const char* kind, const char* reason) {
    if (skipped.empty()) return;
    warnings.push_back(fmt::format("skipped {} {}{} {}: '{}'{}", skipped.size(), kind,
                                   skipped.size() > 1 ? "s" : "", reason, skipped[0].string(),
                                   skipped.size() > 1 ? " and more" : ""));
  };
  warn(listing.skipped_files, "file", "without the ending of an image");
  warn(listing.skipped_folders, "subfolder", "of a folder with images of its own");
  return warnings;
}

int64_t pictures_in_frame(const ModelInput& input) { return input.shape.size() == 4 ? input.shape[0] : 1; }

InputSource image_frames(const ModelInput& input, const fs::path& path) {
  if (!input.image) {
    refuse("the input '{}' of shape {} is no picture of 1 or 3 channels; give a .npy array in place of '{}'",
           input.name, shape_text(input.shape), path.string());
  }
  const ImageListing listing = fs::is_directory(path) ? list_images(path) : ImageListing{{path}};
  const std::vector<fs::path>& files = listing.images;
  if (files.empty()) {
    refuse("the folder '{}' holds no {} image, in {} other file(s)", path.string(), image_format_names,
           listing.skipped_files.size());
  }
  const int64_t batch = pictures_in_frame(input);
  if (std::ssize(files) % batch != 0) {
    refuse("the input '{}' takes {} images a frame, but '{}' gives {}; give a multiple of {}", input.name,
           batch, path.string(), files.size(), batch);
  }
  const auto values = [files, batch, format = *input.image](int64_t frame) {
    std::vector<float> pixels;
    for (const fs::path& file : std::span(files).subspan(frame * batch, batch))
      append_image(read_image(file, format.channels), format, pixels);
    return pixels;
  };
  return {std::ssize(files) / batch, values, {path, files}, skipping_warnings(listing)};
}

InputSource open_frames(const ModelInput& input, const fs::path& path) {
  if (!fs::exists(path)) {
    refuse("'{}' does not exist; the input '{}' needs a .npy array, an image or a folder of images",
           path.string(), input.name);
  }
  return fs::is_directory(path) || is_image_file(path) ? image_frames(input, path) : npy_frames(input, path);
}

std::vector<InputSource> open_each_input(const std::vector<ModelInput>& inputs, const Data& data) {
  std::vector<std::string> names;
  names.reserve(inputs.size());
  for (const ModelInput& input : inputs) names.push_back(input.name);
  const std::string advice = fmt::format("give NAME=PATH once for each of: {}", fmt::join(names, ", "));
  std::vector<std::pair<const Feed*, size_t>> feeds(inputs.size());  // With the length of its NAME= prefix.
  for (const Feed& feed : data) {
    const auto* path = std::get_if<fs::path>(&feed.source);
    const auto named = std::ranges::find_if(names, [&](const std::string& name) {
      return feed.input.empty() ? path && path->string().starts_with(name + "=") : feed.input == name;
    });
    if (named == names.end() && (names.size() != 1 || !feed.input.empty()))
      refuse("{} names no input; {}", feed.input.empty() ? feed_text(feed) : "'" + feed.input + "'", advice);
    const size_t index = named == names.end() ? 0 : named - names.begin();
    if (feeds[index].first) refuse("the input '{}' is given twice; {}", names[index], advice);
    feeds[index] = {&feed, named == names.end() || !feed.input.empty() ? 0 : named->size() + 1};
  }
  std::vector<InputSource> sources;
  for (size_t i = 0; i < inputs.size(); ++i) {
    const auto [feed, prefix] = feeds[i];
    if (!feed) refuse("the input '{}' has no data; {}", names[i], advice);
    const auto* path = std::get_if<fs::path>(&feed->source);
    sources.push_back(path ? open_frames(inputs[i], path->string().substr(prefix))
                           : memory_frames(inputs[i], std::get<Array>(feed->source)));
    if (sources[i].count != sources[0].count) {
      refuse("{} holds {} frames and {} holds {}; give each input the same number",
             feed_text(*feeds[0].first), sources[0].count, feed_text(*feed), sources[i].count);
    }
  }
  return sources;
}

}  // namespace

std::vector<int64_t> even_steps(int64_t count, int64_t most) {
  std::vector<int64_t> indices(std::min(count, most));
  for (int64_t i = 0; i < std::ssize(indices); ++i) indices[i] = i * count / std::ssize(indices);
  return indices;
}

DataSet read_frames(const std::vector<ModelInput>& inputs, const Data& given, int64_t most) {
  const auto sources = std::make_shared<const std::vector<InputSource>>(open_each_input(inputs, given));
  DataSet data;
  for (const InputSource& source : *sources)
    data.warnings.insert(data.warnings.end(), source.warnings.begin(), source.warnings.end());
  const int64_t count = sources->empty() ? 0 : sources->front().count;
  const auto chosen = std::make_shared<const std::vector<int64_t>>(even_steps(count, most));
  data.frames = FrameSource(chosen->size(), [=](size_t index) {
    Frame frame;
    for (size_t i = 0; i < inputs.size(); ++i)
      frame.push_back({inputs[i].shape, (*sources)[i].values(chosen->at(index))});
    return frame;
  });
  for (const InputSource& source : *sources) {
    PictureFiles& pictures = data.pictures.emplace_back(PictureFiles{source.pictures.path});
    const int64_t batch = std::ssize(source.pictures.files) / count;
    for (const int64_t frame : *chosen)
      std::copy_n(source.pictures.files.begin() + frame * batch, batch, std::back_inserter(pictures.files));
  }
  return data;
}

std::vector<fs::path> DataSet::pictures_of(size_t frame) const {
  std::vector<fs::path> files;
  for (const PictureFiles& input : pictures) {
    const size_t batch = input.files.size() / frames.size();
    std::copy_n(input.files.begin() + frame * batch, batch, std::back_inserter(files));
  }
  return files;
}

FrameSource keeping_frames(FrameSource frames, int64_t most_bytes) {
  const size_t count = frames.size();
  const auto kept = std::make_shared<std::map<size_t, Frame>>();
  return {count, [frames = std::move(frames), kept, most_bytes](size_t index) {
            if (kept->contains(index)) return kept->at(index);
            Frame frame = frames[index];
            int64_t bytes = 0;
            for (const FloatTensor& tensor : frame) bytes += std::ssize(tensor.data) * int64_t{sizeof(float)};
            if ((std::ssize(*kept) + 1) * bytes <= most_bytes) kept->emplace(index, frame);
            return frame;
          }};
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

std::vector<std::string> output_file_names(const Graph& model) {
  std::vector<std::string> names;
  names.reserve(model.outputs.size());
  for (const Port& output : model.outputs) names.push_back(output.name);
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

}  // namespace nngen
