#include "design/labels.h"

#include <cmath>

#include "base/error.h"
#include "base/shapes.h"
#include "io/npy.h"

namespace nngen {

Labels read_labels(const Feed& feed, int64_t rows) {
  constexpr float most_exact = 1 << 24;
  const auto* path = std::get_if<std::filesystem::path>(&feed.source);
  const auto* array = std::get_if<Array>(&feed.source);
  const FloatTensor given = path ? read_npy(*path) : FloatTensor{array->shape, array->values};
  const std::string name = path ? "'" + path->string() + "'" : "`labels`";
  if (std::ssize(given.data) != rows) {
    refuse("{} has the shape {}, and the data has {} frames; give one class number for each", name,
           shape_text(given.shape), rows);
  }
  Labels labels;
  for (const float value : given.data) {
    if (!(value >= 0 && value < most_exact) || value != std::floor(value))
      refuse("{} holds {} at element {}; give class numbers, from 0 up", name, value, labels.classes.size());
    labels.classes.push_back(static_cast<int64_t>(value));
  }
  return labels;
}

Labels subfolder_labels(const DataSet& data) {
  namespace fs = std::filesystem;
  const auto listed =
      std::ranges::find_if(data.pictures, [](const PictureFiles& each) { return !each.files.empty(); });
  if (listed == data.pictures.end() || !fs::is_directory(listed->path)) return {};
  std::map<fs::path, int64_t> numbers;  // An empty subfolder is a class too.
  for (const fs::directory_entry& entry : fs::directory_iterator(listed->path)) {
    const fs::path name = entry.path().filename();
    if (entry.is_directory() && !name.string().starts_with('.') && name != "__MACOSX") numbers[name];
  }
  Labels labels;
  for (auto& entry : numbers) entry.second = labels.subfolders++;
  for (const fs::path& file : listed->files) {
    const auto found = numbers.find(*file.lexically_relative(listed->path).begin());
    if (found == numbers.end()) return {};
    labels.classes.push_back(found->second);
  }
  return labels;
}

}  // namespace nngen
