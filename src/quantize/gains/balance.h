#pragma once

#include "quantize/calibration/statistics.h"
#include "quantize/gains/routes.h"
#include "quantize/layers/precision.h"

namespace nngen {

// A gain spreads a channel over more codes, and its readers' weights over fewer. This predicts what both do
// to the outputs, and finds the gains of least noise.
class GainBalance {
 public:
  GainBalance(const Plan& plan, const Statistics& statistics, const Routes& routes,
              const std::vector<int>& value_bits, const WidthChoice& widths);

  std::vector<double> best_gains() const;  // For each route.
  // Of the tensors and weights that touch a route marked in `counted`.
  double noise(const std::vector<double>& gains, const std::vector<bool>& counted) const;

 private:
  // The values that share one format.
  struct Codes {
    std::vector<std::pair<int, Range>> limits;          // By route.
    std::vector<std::pair<int, double>> sensitivities;  // To a step as large as the whole range.
  };
  // The filters of one group, which share a step each.
  struct Filters {
    std::vector<int> routes;
    std::vector<float> peaks, sensitivities;  // (filters, routes); to a step as large as the peak.
  };
  // The noise's slope by the logarithm of a gain is rise - fall.
  struct Slope {
    double rise = 0, fall = 0;
  };

  void add_filters(const FusedLayer& conv, const FloatTensor& sensitivity, const Routes& routes, int bits);
  static void add_slopes(const Codes& codes, const std::vector<double>& gains, int sharpness,
                         std::vector<Slope>& slopes);
  static void add_slopes(const Filters& filters, const std::vector<double>& gains,
                         std::vector<Slope>& slopes);

  int routes_;
  std::vector<double> largest_gains_;
  std::vector<Codes> codes_;
  std::vector<Filters> filters_;
};

}  // namespace nngen
