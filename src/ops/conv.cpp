#include "ops/conv.h"

#include <cblas.h>

#include "base/error.h"
#include "base/integers.h"
#include "graph/shape_rules.h"
#include "ops/integer_gemm.h"
#include "ops/padded_planes.h"

namespace nngen {
namespace {

// c (m, n) = a (m, k) b (k, n), where the rows of b and c lie their strides apart.
void gemm(int m, int n, int k, const float* a, const float* b, int b_stride, float* c, int c_stride) {
  cblas_sgemm(CblasRowMajor, CblasNoTrans, CblasNoTrans, m, n, k, 1, a, k, b, b_stride, 0, c, c_stride);
}
void gemm(int m, int n, int k, const double* a, const double* b, int b_stride, double* c, int c_stride) {
  cblas_dgemm(CblasRowMajor, CblasNoTrans, CblasNoTrans, m, n, k, 1, a, k, b, b_stride, 0, c, c_stride);
}
void gemm(int m, int n, int k, const int16_t* a, const int16_t* b, int b_stride, int32_t* c, int c_stride) {
  integer_gemms().front()({m, n, k, a, b, b_stride, c, c_stride});
}

constexpr int64_t macs_per_cost = 16;

// Convolves one group of channels of one frame at a time.
template <typename Real>
class GroupConvolver {
 public:
  GroupConvolver(const Conv& op, const Shape& input, const Shape& output, Real pad_value)
      : window_(op.window),
        inputs_(input[1] / op.groups),
        outputs_(output[1] / op.groups),
        width_(output[3]),
        pixels_(output[2] * output[3]),
        depth_(inputs_ * window_.kernel[0] * window_.kernel[1]),
        padded_(window_, input, window_ == Window{} ? 0 : inputs_, pad_value) {}

  // The blocks depend on the shapes alone, so that every machine adds in the same order.
  void run(const Real* in, const Real* weights, SumOf<Real>* out) {
    padded_.load(in);
    if constexpr (std::is_floating_point_v<Real>) {
      if (inputs_ == 1 && outputs_ == 1 && window_ != Window{}) return run_depthwise(weights, out);
    }
    const int64_t blocks =
        ceil_div(pixels_, std::clamp<int64_t>(column_budget / depth_, 1, most_block_pixels));
    const int64_t bands = blocks < few_blocks ? ceil_div(outputs_, band_filters) : 1;
    in_parallel(
        blocks * bands, pixels_ * outputs_ * depth_ / (blocks * bands * macs_per_cost),
        [&](int64_t begin, int64_t end) {
          std::vector<Real> columns;
          for (int64_t job = begin; job < end; ++job) {
            const int64_t block = job / bands, band = job % bands;
            const int64_t first = pixels_ * block / blocks, count = pixels_ * (block + 1) / blocks - first;
            const int64_t filter = outputs_ * band / bands, filters = outputs_ * (band + 1) / bands - filter;
            const bool in_place = window_ == Window{};
            if (!in_place && (job == begin || band == 0)) gather_columns(first, count, columns);
            gemm(filters, count, depth_, weights + filter * depth_, in_place ? in + first : columns.data(),
                 in_place ? pixels_ : count, out + filter * pixels_ + first, pixels_);
          }
        });
  }

 private:
  static constexpr int64_t column_budget = 1 << 20;
  static constexpr int64_t most_block_pixels = 1024;
  static constexpr int64_t few_blocks = 8, band_filters = 128;  // With few pixels, threads share the filters.

  void run_depthwise(const Real* weights, Real* out) const {
    for (int64_t ky = 0; ky < window_.kernel[0]; ++ky) {
      for (int64_t kx = 0; kx < window_.kernel[1]; ++kx) {
        const auto add = [weight = *weights++](Real sum, Real value) { return sum + weight * value; };
        for (int64_t y = 0; y * width_ < pixels_; ++y) {
          padded_.sweep(0, {ky, kx}, y, 0, out + y * width_, width_, add);
        }
      }
    }
  }

  // One row for each weight of a filter, one column for each of `count` output pixels.
  void gather_columns(int64_t first, int64_t count, std::vector<Real>& columns) const {
    columns.resize(depth_ * count);
    const auto [kernel_height, kernel_width] = window_.kernel;
    for (int64_t row = 0; row < depth_; ++row) {
      const int64_t plane = row / (kernel_height * kernel_width);
      const Window::Pair tap{row / kernel_width % kernel_height, row % kernel_width};
      for (int64_t done = 0, y = first / width_, x = first % width_; done < count; ++y, x = 0) {
        const int64_t length = std::min(width_ - x, count - done);
        padded_.sweep(plane, tap, y, x, &columns[row * count + done], length,
                      [](Real, Real value) { return value; });
        done += length;
      }
    }
  }

  Window window_;
  int64_t inputs_, outputs_, width_, pixels_, depth_;
  PaddedPlanes<Real> padded_;
};

}  // namespace

template <typename Real>
Tensor<SumOf<Real>> convolve(const Conv& op, const Tensor<Real>& x, const Tensor<Real>& weights,
                             Real pad_value) {
  auto result = filled_tensor<SumOf<Real>>(shape_rule(op, {x.shape, weights.shape, {weights.shape.at(0)}}));
  const int64_t count = x.shape[0] * op.groups;
  in_parallel(count, std::ssize(result.data) / count * (std::ssize(weights.data) / weights.shape[0]),
              [&](int64_t first, int64_t last) {
                GroupConvolver<Real> convolver(op, x.shape, result.shape, pad_value);
                for (int64_t i = first; i < last; ++i) {
                  convolver.run(&x.data[x.data.size() / count * i],
                                &weights.data[weights.data.size() / op.groups * (i % op.groups)],
                                &result.data[result.data.size() / count * i]);
                }
              });
  return result;
}

template <typename Real>
Tensor<Real> multiply_matrices(const Tensor<Real>& a, const Tensor<Real>& b) {
  auto result = filled_tensor<Real>(shape_rule(MatMul{}, {a.shape, b.shape}));
  const int64_t m = a.shape[1], k = a.shape[2], n = b.shape[2];
  for (int64_t batch = 0; batch < a.shape[0]; ++batch) {
    gemm(m, n, k, &a.data[batch * m * k], &b.data[batch * k * n], n, &result.data[batch * m * n], n);
  }
  return result;
}

template Tensor<float> convolve(const Conv&, const Tensor<float>&, const Tensor<float>&, float);
template Tensor<double> convolve(const Conv&, const Tensor<double>&, const Tensor<double>&, double);
template Tensor<int32_t> convolve(const Conv&, const CodeTensor&, const CodeTensor&, int16_t);
template Tensor<float> multiply_matrices(const Tensor<float>&, const Tensor<float>&);
template Tensor<double> multiply_matrices(const Tensor<double>&, const Tensor<double>&);

FloatTensor evaluate(const Conv& op, const FloatTensor& x, const FloatTensor& weights,
                     const FloatTensor& bias) {
  FloatTensor result = convolve(op, x, weights);
  const AxisSplit split(result.shape, 1);
  for (int64_t plane = 0; plane < split.outer * split.size; ++plane) {
    float* out = &result.data[plane * split.inner];
    fill_row(out, split.inner,
             [out, offset = bias.data[plane % split.size]](int64_t i) { return out[i] + offset; });
  }
  return result;
}

}  // namespace nngen
