#include "quantize/measuring/output_figure.h"

#include <cmath>

#include "base/error.h"

namespace nngen {

void Energies::add(const FloatTensor& expected, const FloatTensor& actual) {
  ensure(expected.data.size() == actual.data.size(), "compared tensors have one size");
  for (size_t i = 0; i < expected.data.size(); ++i) add(expected.data[i], actual.data[i]);
}

double Energies::ratio_db() const {
  if (noise == 0) return HUGE_VAL;
  return std::isfinite(noise) ? 10 * std::log10(signal / noise) : -HUGE_VAL;
}

double sqnr_db(const FloatTensor& expected, const FloatTensor& actual) {
  Energies energies;
  energies.add(expected, actual);
  return energies.ratio_db();
}

double OutputFigure::merit_db() const { return equal_share ? -20 * std::log10(1 - *equal_share) : sqnr_db; }

size_t worst_output(const std::vector<OutputFigure>& figures) {
  return std::ranges::min_element(figures, {}, &OutputFigure::merit_db) - figures.begin();
}

AccuracyGrade grade_of(const OutputFigure& figure, bool has_own_scales, std::optional<double> goal_db) {
  // An error of a tenth of the signal. Two right ways of running a quantized model can be 15 dB apart, as
  // each tie that differs spreads.
  const double usual = has_own_scales ? 10 : 20;
  if (figure.merit_db() < usual / 2) return AccuracyGrade::ruined;
  return figure.merit_db() < goal_db.value_or(usual) ? AccuracyGrade::poor : AccuracyGrade::good;
}

OutputTally::OutputTally(const OutputParts& parts)
    : parts_(&parts), energies_(std::max<size_t>(parts.names.size(), 1)) {}

void OutputTally::add(const FloatTensor& expected, const FloatTensor& actual) {
  constexpr float tolerance = 0.01F;  // A mask that was scaled is rounded too.
  ensure(expected.data.size() == actual.data.size(), "compared tensors have one size");
  for (size_t i = 0; i < expected.data.size(); ++i) {
    energies_[parts_->names.empty() ? 0 : parts_->of_element[i]].add(expected.data[i], actual.data[i]);
    equal_ += std::abs(expected.data[i] - actual.data[i]) < tolerance;
  }
  values_ += std::ssize(expected.data);
}

void OutputTally::add(const OutputTally& other) {
  for (size_t part = 0; part < energies_.size(); ++part) energies_[part].add(other.energies_[part]);
  values_ += other.values_;
  equal_ += other.equal_;
}

OutputFigure OutputTally::figure() const {
  Energies whole;
  for (const Energies& part : energies_) whole.add(part);
  const auto worst = std::ranges::min_element(energies_, {}, &Energies::ratio_db);
  OutputFigure figure{worst->ratio_db(), whole.ratio_db()};
  if (!parts_->names.empty()) figure.worst_part = parts_->names[worst - energies_.begin()];
  if (parts_->is_discrete) figure.equal_share = static_cast<double>(equal_) / static_cast<double>(values_);
  return figure;
}

}  // namespace nngen
