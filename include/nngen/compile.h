#pragma once

#include "nngen/design.h"
#include "nngen/options.h"

namespace nngen {

// An ONNX, TFLite or Darknet file, or an ONNX model in memory, such as OnnxWriter's.
struct Model {
  std::filesystem::path file;  // With `onnx`, only a name for the design and for messages.
  std::optional<std::string> onnx;
};

Design compile(const Model& model, const Options& options, const Diagnostics& diagnostics = {});

struct Analysis {
  std::string report, report_page, verdict, tables, shortfall;  // As a Design's.
};

// As compile, but runs no frame unless `calibrate` or `min_sqnr` asks for that.
Analysis analyze(const Model& model, const Options& options, const Diagnostics& diagnostics = {});

// The designs that no other beats in speed, DSPs and RAM at once.
struct TradeOffs {
  std::string json, table, shortfall;
};
TradeOffs sweep(const Model& model, const Options& options, const Diagnostics& diagnostics = {});

std::string boards_table();
std::string version();

}  // namespace nngen
