// The input is the files of a design folder, with a separator between them. The manifest has "@PATH" for each
// checksum, so that a changed file gets as far as its decoder.
#include <boost/algorithm/string/replace.hpp>
#include <nlohmann/json.hpp>

#include "design/folder.h"
#include "design/frames.h"
#include "design/records.h"
#include "gen/command_listing.h"
#include "io/files.h"
#include "io/hash.h"
#include "quantize/measuring/accuracy.h"
#include "reference/float_reference.h"
#include "reference/integer_reference.h"
#include "tests/fuzz/mutation.h"
#include "tests/fuzz/pipeline.h"
#include "tests/fuzz/target.h"

namespace nngen::fuzz {
namespace {

using Json = nlohmann::json;

constexpr std::string_view separator = "\n==file==\n";
constexpr std::array<std::string_view, 6> paths{design_path::manifest,      design_path::hardware,
                                                design_path::parameters,    design_path::float_graph,
                                                design_path::integer_graph, design_path::plan};
using Files = std::array<std::string, paths.size()>;

Files split_files(std::string_view bytes) {
  Files files;
  for (std::string& file : files) {
    file = bytes.substr(0, bytes.find(separator));
    bytes.remove_prefix(std::min(file.size() + separator.size(), bytes.size()));
  }
  return files;
}

void collect_entries(Json& json, std::vector<Json*>& entries) {
  if (!json.is_object()) entries.push_back(&json);
  if (!json.is_structured()) return;
  for (Json& entry : json) collect_entries(entry, entries);
}

void mutate_record(std::string& bytes, Dice& dice) {
  Json record = Json::from_msgpack(bytes, true, false);
  std::vector<Json*> entries;
  collect_entries(record, entries);
  if (!record.is_object() || entries.empty()) return mutate_bytes(bytes);
  Json& entry = *entries[dice.below(entries.size())];
  if (entry.is_number_integer()) {
    entry = dice.integer();
  } else if (entry.is_number_float()) {
    entry = dice.real();
  } else if (entry.is_boolean()) {
    entry = !entry.get<bool>();
  } else if (entry.is_array() && !entry.empty()) {
    const size_t index = dice.below(entry.size());
    dice.one_in(2) ? entry.erase(index) : entry.push_back(Json(entry[index]));
  } else {
    entry = Json(*entries[dice.below(entries.size())]);
  }
  bytes = pack_record(record);
}

void write_folder(const std::filesystem::path& folder, Files files) {
  for (size_t i = 1; i < files.size(); ++i)
    boost::replace_first(files[0], fmt::format("@{}", paths[i]), sha256_hex(files[i]));
  for (size_t i = 0; i < files.size(); ++i) write_file(folder / paths[i], files[i]);
}

// As `run`, `run --float` and `sim` do.
void use_folder(const std::filesystem::path& folder) {
  listed_files(folder);
  const CompiledDesign design = load_design(folder);
  const Graph graph = load_float_graph(folder, design);
  if (!is_small(graph) || !is_small(design.graph)) return;
  const Frame frame = synthetic_frame(model_inputs(design.graph, design.images), 0);
  const Frame outputs = run_quantized(design.graph, frame);
  for (size_t i = 0; i < outputs.size(); ++i) in_model_terms(outputs[i], design.graph.outputs[i]);
  run_float(graph, frame);
  command_listing(design.program);
}

}  // namespace

void mutate_design(std::string& bytes, Dice& dice) {
  Files files = split_files(bytes);
  // The files under model/ hold most of what can be wrong.
  const size_t index = dice.one_in(3) ? dice.below(files.size()) : 3 + dice.below(3);
  paths[index].ends_with(".msgpack") && !dice.one_in(8) ? mutate_record(files[index], dice)
                                                        : mutate_bytes(files[index]);
  bytes.clear();
  for (const std::string& file : files) bytes.append(file).append(separator);
}

void use_design(const std::string& bytes) {
  const std::filesystem::path folder = scratch_folder() / "design";  // The scratch folder itself is locked.
  write_folder(folder, split_files(bytes));
  use_folder(folder);
}

}  // namespace nngen::fuzz
