#include "quantize/four_bits/compensate.h"

#include <cblas.h>

#include <numeric>
#include <random>
#include <utility>

#include "base/integers.h"
#include "base/parallel.h"

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" void spotrf_(const char* half, const int* size, float* matrix, const int* stride, int* failure,
                        size_t);

namespace nngen {
namespace {

constexpr int64_t most_joint_terms =
    4608;  // The time grows with their cube, so a longer filter goes in parts.
constexpr int64_t panel = 128;

// Some terms of one group's sums, at places all over the inputs: a row for each term, less its mean.
FloatTensor sample_terms(const Conv& conv, const Shape& filter, const std::vector<FloatTensor>& inputs,
                         int64_t first_term, int64_t terms) {
  const Window& window = conv.window;
  const Shape& shape = inputs.front().shape;
  const int64_t height = window.output_size(0, shape[2]), width = window.output_size(1, shape[3]);
  const int64_t places = std::ssize(inputs) * shape[0] * height * width,
                count = std::min(places, std::max<int64_t>(4 * terms, 8192));
  std::mt19937_64 random;
  struct Place {
    const float* image;
    int64_t y, x;
  };
  std::vector<Place> chosen;
  for (int64_t index = 0; index < count; ++index) {
    const int64_t place = (index * places + (count < places ? static_cast<int64_t>(random() % places) : 0)) /
                          count,
                  image = place / (height * width);
    chosen.push_back({&inputs[image / shape[0]].data[image % shape[0] * shape[1] * shape[2] * shape[3]],
                      place / width % height * window.stride[0] - window.pad_begin[0],
                      place % width * window.stride[1] - window.pad_begin[1]});
  }
  FloatTensor samples{{terms, count}, std::vector<float>(terms * count)};
  in_parallel(terms, 10 * count, [&](int64_t first, int64_t last) {
    for (int64_t row = first; row < last; ++row) {
      const int64_t term = first_term + row, channel = term / (filter[2] * filter[3]);
      const int64_t down = term / filter[3] % filter[2] * window.dilation[0],
                    across = term % filter[3] * window.dilation[1];
      const auto values = std::span(samples.data).subspan(row * count, count);
      std::ranges::transform(chosen, values.begin(), [&](const Place& place) {
        const int64_t y = place.y + down, x = place.x + across;
        return y >= 0 && y < shape[2] && x >= 0 && x < shape[3]
                   ? place.image[(channel * shape[2] + y) * shape[3] + x]
                   : 0;
      });
      const auto mean =
          static_cast<float>(std::reduce(values.begin(), values.end(), 0.0) / static_cast<double>(count));
      for (float& value : values) value -= mean;
    }
  });
  return samples;
}

// The terms from the quietest up, and the lower Cholesky factor of their covariance in that order; empty if
// it has none.
struct TermFactor {
  std::vector<int> order;
  std::vector<float> lower;
};

TermFactor factor_terms(const FloatTensor& samples) {
  const auto terms = static_cast<int>(samples.shape[0]), count = static_cast<int>(samples.shape[1]);
  const auto row_of = [&](int term) { return &samples.data[int64_t{term} * count]; };
  std::vector<float> energies(terms), sorted;
  for (int term = 0; term < terms; ++term)
    energies[term] = cblas_sdot(count, row_of(term), 1, row_of(term), 1);
  TermFactor factor{std::vector<int>(terms), std::vector<float>(int64_t{terms} * terms)};
  std::iota(factor.order.begin(), factor.order.end(), 0);
  std::ranges::stable_sort(factor.order, {}, [&](int term) { return energies[term]; });
  for (const int term : factor.order) sorted.insert(sorted.end(), row_of(term), row_of(term) + count);

  // Long and short panels take turns, so that threads get equal shares.
  const int64_t panels = ceil_div(terms, panel);
  in_parallel(panels, panel * terms * count / 16, [&](int64_t first, int64_t last) {
    for (int64_t job = first; job < last; ++job) {
      const int64_t top = panel * (job % 2 == 0 ? job / 2 : panels - 1 - job / 2),
                    end = std::min<int64_t>(top + panel, terms);
      cblas_sgemm(CblasRowMajor, CblasNoTrans, CblasTrans, end - top, end, count, 1, &sorted[top * count],
                  count, sorted.data(), count, 0, &factor.lower[top * terms], terms);
    }
  });
  // Few samples show correlations that are not there, so they are trusted less.
  const double mean_energy = std::reduce(energies.begin(), energies.end(), 0.0) / terms;
  const double doubt = std::min(0.3 * terms / count, 30.0);
  for (int term = 0; term < terms; ++term)
    factor.lower[term * (terms + int64_t{1})] +=
        static_cast<float>(0.01 * mean_energy + doubt * (energies[factor.order[term]] + mean_energy) / 2);
  int failure = 0;
  spotrf_("U", &terms, factor.lower.data(), &terms, &failure, 1);  // Fortran's upper half is our lower one.
  if (failure != 0) factor.lower.clear();
  return factor;
}

float rounded_weight(float weight, const Codebook& book, int64_t filter) {
  const auto step = static_cast<float>(book.steps[filter]);
  return step > 0 ? step * book.nearest_level(weight / step) : 0;
}

// The loudest term first. `pull` gathers what the errors so far add along each direction of the factor.
void round_filters(float* weights, int64_t length, int64_t first_filter, int64_t filters,
                   const TermFactor& factor, const Codebook& book) {
  const int64_t terms = std::ssize(factor.order);
  std::vector<float> pull(filters * terms), errors(filters * panel);
  for (int64_t top = (terms - 1) / panel * panel; top >= 0; top -= panel) {
    const int64_t rows = std::min(panel, terms - top);
    for (int64_t filter = 0; filter < filters; ++filter) {
      float* own = &pull[filter * terms];
      for (int64_t term = top + rows; term-- > top;) {
        const float* row = &factor.lower[term * terms];
        float& weight = weights[filter * length + factor.order[term]];
        const float rounded = rounded_weight(weight + own[term] / row[term], book, first_filter + filter);
        const float error = errors[filter * panel + term - top] = std::exchange(weight, rounded) - rounded;
        for (int64_t other = top; other < term; ++other) own[other] += error * row[other];
      }
    }
    if (top > 0)
      cblas_sgemm(CblasRowMajor, CblasNoTrans, CblasNoTrans, filters, top, rows, 1, errors.data(), panel,
                  &factor.lower[top * terms], terms, 1, pull.data(), terms);
  }
}

}  // namespace

FloatTensor round_with_compensation(const Conv& conv, FloatTensor weights, const Codebook& book,
                                    const std::vector<FloatTensor>& inputs) {
  const int64_t length = std::ssize(weights.data) / weights.shape[0],
                filters = weights.shape[0] / conv.groups;
  const int64_t part = ceil_div(length, ceil_div(length, most_joint_terms));
  for (int64_t group = 0; group < conv.groups && !inputs.empty(); ++group) {
    for (int64_t start = 0; start < length; start += part) {
      const TermFactor factor = factor_terms(
          sample_terms(conv, weights.shape, inputs, group * length + start, std::min(part, length - start)));
      if (factor.lower.empty()) continue;
      in_parallel(ceil_div(filters, panel), panel * part * part / 16, [&](int64_t first, int64_t last) {
        for (int64_t done = first * panel; done < std::min(last * panel, filters); done += panel) {
          const int64_t filter = group * filters + done;
          round_filters(&weights.data[filter * length + start], length, filter,
                        std::min(panel, filters - done), factor, book);
        }
      });
    }
  }
  for (int64_t index = 0; index < std::ssize(weights.data); ++index)
    weights.data[index] = rounded_weight(weights.data[index], book, index / length);
  return weights;
}

}  // namespace nngen
