#pragma once

#include <nlohmann/json.hpp>

#include "design/detector_facts.h"
#include "graph/graph.h"

namespace nngen {

// A model with one input, which takes a picture.
struct Detector {
  const Graph& graph;
  int width = 0, height = 0;
  DetectorFacts facts;
};

// How a decoder would read a detector.
// NOLINTNEXTLINE(bugprone-exception-escape): JSON's destructor allocates.
struct DecoderFit {
  nlohmann::ordered_json details;  // The manifest's keys that are this decoder's own.
  bool is_typical = true;          // Otherwise the shapes allow it, but do not suggest it.
  std::string needs;               // What must follow the decoder's name and a colon, if that is missing.
};

struct DecoderForm {
  std::string name;
  std::vector<std::string> other_names;
  std::string reads;  // For messages.
  bool takes_numbers = false;
  // Nothing if the outputs cannot be of this form. The numbers are those behind the colon.
  std::optional<DecoderFit> (*fit)(const Detector&, const std::vector<float>& numbers) = nullptr;
};

const std::vector<DecoderForm>& decoder_forms();

}  // namespace nngen
