#include "quantize/gains/equalise.h"

#include "quantize/choices/widths.h"
#include "quantize/gains/amplify.h"
#include "quantize/gains/balance.h"

namespace nngen {
namespace {

// After a table, a gain takes the epilogue's second tensor.
std::set<ValueId> outputs_with_free_mix(const Plan& plan, const Units& units) {
  std::set<ValueId> outputs;
  for (const FusedLayer& layer : plan.layers) {
    const bool rounds = layer.to_whole || (layer.activation && layer.activation->function.rounds());
    const bool has_other_axis = layer.channels.terms.size() > 1 && layer.channels.axis != 1;
    if (units.mix && units.tables && has_epilogue(layer.core) && !layer.mixing && !rounds &&
        !has_other_axis && !std::holds_alternative<MatMul>(layer.core))
      outputs.insert(layer.output);
  }
  return outputs;
}

// Those whose gains are worth their factors' load: they take a share off the noise of what they touch.
std::set<ValueId> worthwhile_products(const Routes& routes, const GainBalance& balance,
                                      const std::vector<double>& gains) {
  constexpr double least_benefit = 1.15;
  std::set<ValueId> kept;
  for (const ValueId value : routes.multiplied) {
    std::vector<double> without = gains;
    std::vector<bool> counted(gains.size());
    for (const int route : routes.of_value[value]) {
      without[route] = 1;
      counted[route] = route != Routes::pinned;
    }
    if (balance.noise(without, counted) > least_benefit * balance.noise(gains, counted)) kept.insert(value);
  }
  return kept;
}

}  // namespace

void equalise_channels(Decomposition& decomposition, const Plan& plan, Statistics& statistics,
                       const WidthChoice& widths, const Units& units) {
  const std::vector<int> bits = choose_widths(plan, decomposition.hints, widths);
  Routes routes = trace_routes(decomposition, plan, outputs_with_free_mix(plan, units));
  const GainBalance balance(plan, statistics, routes, bits, widths);
  std::vector<double> gains = balance.best_gains();
  if (const std::set<ValueId> kept = worthwhile_products(routes, balance, gains); kept != routes.multiplied) {
    routes = trace_routes(decomposition, plan, kept);
    gains = GainBalance(plan, statistics, routes, bits, widths).best_gains();
  }
  amplify_routes(decomposition, statistics, routes, std::move(gains));
}

}  // namespace nngen
