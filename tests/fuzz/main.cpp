// libFuzzer's entry points. It leaves arguments that start with two dashes to us: --target=NAME.
#include <cstdlib>
#include <map>

#include "base/error.h"
#include "io/files.h"
#include "tests/fuzz/mutation.h"
#include "tests/fuzz/target.h"

namespace nngen::fuzz {
namespace {

struct Target {
  void (*use)(const std::string&) = nullptr;
  void (*mutate)(std::string&, Dice&) = nullptr;
};

Target chosen;

void choose_target(const std::string& argument) {
  static const std::map<std::string, Target> targets{
      {"board", {use_board}}, {"darknet", {use_darknet}},        {"design", {use_design, mutate_design}},
      {"npy", {use_npy}},     {"onnx", {use_onnx, mutate_onnx}}, {"tflite", {use_tflite}}};
  for (const auto& [name, target] : targets) {
    if (argument == "--target=" + name) chosen = target;
  }
}

}  // namespace

const std::filesystem::path& scratch_folder() {
  static const TemporaryFolder folder;
  return folder.path();
}

// NOLINTBEGIN(readability-identifier-naming)
extern "C" int LLVMFuzzerInitialize(const int* count, char*** arguments) {
  for (int i = 1; i < *count; ++i) choose_target((*arguments)[i]);
  if (chosen.use) return 0;
  fmt::print(stderr, "error: give --target=NAME, for a file tests/fuzz/NAME_target.cpp\n");
  std::exit(2);
}

extern "C" size_t LLVMFuzzerCustomMutator(uint8_t* data, size_t size, size_t max_size, unsigned seed) {
  if (!chosen.mutate) return LLVMFuzzerMutate(data, size, max_size);
  Dice dice(seed);
  std::string mutant(data, data + size);
  chosen.mutate(mutant, dice);
  if (mutant.size() > max_size) return size;
  std::ranges::copy(mutant, data);
  return mutant.size();
}

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  try {
    chosen.use(std::string(data, data + size));
  } catch (const InputError&) {
  }
  return 0;
}
// NOLINTEND(readability-identifier-naming)

}  // namespace nngen::fuzz
