#include "quantize/four_bits/codebook.h"

#include <cmath>
#include <numeric>

#include "base/parallel.h"

namespace nngen {
namespace {

constexpr int zero_level = most_weight_levels / 2;

// From a step that just reaches the largest weight, down to one that clips half of it.
double best_step(std::span<const float> filter, const Codebook& book) {
  constexpr int tries = 12;
  const double largest =
      std::abs(std::ranges::max(filter, {}, [](float weight) { return std::abs(weight); }));
  std::pair<double, double> best{HUGE_VAL, 0};
  for (int index = 0; index < tries && largest > 0; ++index) {
    const auto step =
        static_cast<float>(1.1 * largest / book.levels.back() * std::exp2(-1.2 * index / tries));
    double error = 0;
    for (const float weight : filter) error += std::pow(weight - step * book.nearest_level(weight / step), 2);
    best = std::min(best, {error, step});
  }
  return best.second;
}

void fit_levels(Codebook& book, const FloatTensor& weights) {
  constexpr int rounds = 30;
  constexpr size_t most_samples = 1 << 15;
  const size_t length = weights.data.size() / book.steps.size();
  std::vector<float> samples;
  for (size_t index = 0; index < weights.data.size(); index += (weights.data.size() / most_samples) | 1) {
    if (const double step = book.steps[index / length]; step > 0)
      samples.push_back(static_cast<float>(weights.data[index] / step));
  }
  std::ranges::sort(samples);
  for (int round = 0; round < rounds; ++round) {
    auto first = samples.begin();
    for (int level = 0; level < most_weight_levels; ++level) {
      const auto end =
          level + 1 == most_weight_levels
              ? samples.end()
              : std::lower_bound(first, samples.end(), (book.levels[level] + book.levels[level + 1]) / 2);
      if (level != zero_level && end != first)
        book.levels[level] =
            static_cast<float>(std::reduce(first, end, 0.0) / static_cast<double>(end - first));
      first = end;
    }
  }
  const float to_bytes = INT8_MAX / std::max(-book.levels.front(), book.levels.back());
  for (float& level : book.levels) level = std::round(level * to_bytes);
}

}  // namespace

Codebook fit_codebook(const FloatTensor& weights) {
  constexpr int turns = 2;
  Codebook book{.steps = std::vector<double>(weights.shape[0])};
  std::iota(book.levels.begin(), book.levels.end(), -zero_level);
  const int64_t length = std::ssize(weights.data) / weights.shape[0];
  for (int turn = 0; turn < turns; ++turn) {
    if (turn > 0) fit_levels(book, weights);
    in_parallel(weights.shape[0], 100 * length, [&](int64_t first, int64_t last) {
      for (int64_t filter = first; filter < last; ++filter)
        book.steps[filter] = best_step(std::span(weights.data).subspan(filter * length, length), book);
    });
  }
  return book;
}

}  // namespace nngen
