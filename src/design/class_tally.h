#pragma once

#include <span>

#include "design/evaluation.h"

namespace nngen {

// Counts how often an output's classes are the float model's, and the labels'.
class ClassTally {
 public:
  // `rows` is the frame's batch. A map's classes lie along the axis that its picture's channels do.
  ClassTally(const Port& port, const Shape& shape, bool is_discrete, int64_t rows, bool channels_last);

  bool is_classifier() const { return kind_ == Kind::scores || kind_ == Kind::index; }
  // Unknown if the model itself picks the class.
  std::optional<int64_t> class_count() const;

  // `labels` has one for each row, or none.
  void add(const FloatTensor& expected, const FloatTensor& actual, std::span<const int64_t> labels);
  ClassFigures figures() const;

 private:
  enum class Kind { other, scores, index, score_map, index_map };
  struct Hits {
    int64_t top1 = 0, top5 = 0;
  };

  int64_t class_at(const FloatTensor& tensor, int64_t place) const;
  void add_hits(Hits& hits, const FloatTensor& tensor, int64_t row, int64_t label) const;

  Kind kind_ = Kind::other;
  int64_t classes_ = 1, stride_ = 1;  // The stride is between the scores of one place.
  int64_t places_ = 0, agreeing_ = 0, labelled_ = 0;
  Hits of_float_, of_integers_;
};

}  // namespace nngen
