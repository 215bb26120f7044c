#pragma once

#include "design/image_format.h"
#include "import/import.h"
#include "lower/lower.h"
#include "nngen/options.h"
#include "quantize/options.h"

// From the caller's options to each stage's. A senseless value is refused.
namespace nngen {

// How the places for more bits are found, if at all.
enum class WidthSearch { none, balanced, until_goal };

struct AccuracyGoal {
  Precision precision = Precision::int8;
  WidthSearch search = WidthSearch::none;
  std::optional<double> min_sqnr_db;
  NodePrecisions nodes;
  bool four_bit_weights = false;  // Wherever they cost little.
};

Board chosen_board(const Options& options);
ImportOptions import_options(const Options& options);
ImageOptions image_options(const Options& options);
AccuracyGoal accuracy_goal(const Options& options);
LoweringOptions lowering_options(const Options& options, const std::filesystem::path& model_file = {});

// The options that shape the design, by their names in report.json.
std::map<std::string, std::string> recorded_options(const Options& options);

}  // namespace nngen
