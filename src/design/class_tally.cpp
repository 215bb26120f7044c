#include "design/class_tally.h"

#include <algorithm>
#include <cmath>

namespace nngen {

ClassTally::ClassTally(const Port& port, const Shape& shape, bool is_discrete, int64_t rows,
                       bool channels_last) {
  const int64_t count = element_count(shape);
  if (is_discrete) {
    kind_ = count == rows ? Kind::index : Kind::index_map;
  } else if (count > rows && std::ranges::count(shape, count / rows) > 0 && (rows == 1 || shape[0] == rows)) {
    kind_ = Kind::scores;
    classes_ = count / rows;
  } else if (shape.size() == 4 && !port.head && shape[channels_last ? 3 : 1] > 1) {
    kind_ = Kind::score_map;
    classes_ = shape[channels_last ? 3 : 1];
    stride_ = channels_last ? 1 : shape[2] * shape[3];
  }
}

std::optional<int64_t> ClassTally::class_count() const {
  return kind_ == Kind::scores ? std::optional(classes_) : std::nullopt;
}

// Of equal scores the first wins, as in NumPy's argmax.
int64_t ClassTally::class_at(const FloatTensor& tensor, int64_t place) const {
  if (classes_ == 1) return std::llround(tensor.data[place]);
  const float* scores = &tensor.data[place / stride_ * stride_ * classes_ + place % stride_];
  int64_t best = 0;
  for (int64_t index = 1; index < classes_; ++index) {
    if (scores[index * stride_] > scores[best * stride_]) best = index;
  }
  return best;
}

void ClassTally::add_hits(Hits& hits, const FloatTensor& tensor, int64_t row, int64_t label) const {
  hits.top1 += class_at(tensor, row) == label;
  if (kind_ != Kind::scores) return;
  const float* scores = &tensor.data[row * classes_];
  int64_t ahead = 0;
  for (int64_t index = 0; index < classes_; ++index)
    ahead += scores[index] > scores[label] || (scores[index] == scores[label] && index < label);
  hits.top5 += ahead < 5;
}

void ClassTally::add(const FloatTensor& expected, const FloatTensor& actual,
                     std::span<const int64_t> labels) {
  if (kind_ == Kind::other) return;
  const int64_t places = std::ssize(expected.data) / classes_;
  for (int64_t place = 0; place < places; ++place)
    agreeing_ += class_at(expected, place) == class_at(actual, place);
  places_ += places;
  for (int64_t row = 0; row < std::ssize(labels); ++row) {
    add_hits(of_float_, expected, row, labels[row]);
    add_hits(of_integers_, actual, row, labels[row]);
  }
  labelled_ += std::ssize(labels);
}

ClassFigures ClassTally::figures() const {
  const auto share = [&](int64_t count) { return static_cast<double>(count) / static_cast<double>(places_); };
  ClassFigures figures;
  if (kind_ == Kind::other) return figures;
  (is_classifier() ? figures.top1_agreement : figures.agreement) = share(agreeing_);
  if (labelled_ == 0) return figures;
  figures.top1 = share(of_integers_.top1);
  figures.float_top1 = share(of_float_.top1);
  if (kind_ != Kind::scores) return figures;
  figures.top5 = share(of_integers_.top5);
  figures.float_top5 = share(of_float_.top5);
  return figures;
}

}  // namespace nngen
