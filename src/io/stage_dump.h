#pragma once

#include <filesystem>
#include <functional>
#include <string>
#include <string_view>

namespace nngen {

// The compiler's stages, in order.
enum class Stage { imported, simplified, layers, integers, kernels, schedule, tasks, commands };

// Writes each stage to a numbered text file as soon as it is done. Without a folder it prints nothing.
class StageDump {
 public:
  StageDump() = default;
  // Removes the files of an earlier dump, so that a failure leaves none of another model's.
  explicit StageDump(std::filesystem::path folder);

  void write(Stage stage, const std::function<std::string()>& print) const;

 private:
  std::filesystem::path folder_;
};

// In double quotes, with escapes for all that could end the name or its line.
std::string quoted_name(std::string_view name);

}  // namespace nngen
