#include "host/plan.h"

#include <cmath>

#include "graph/kind_names.h"

namespace nngen {

std::optional<ElementType> HostTensor::element_type() const {
  if (type == "bool") return ElementType::uint8;
  const auto* found = std::ranges::find(element_type_names, type);
  if (found == element_type_names.end()) return std::nullopt;
  return static_cast<ElementType>(found - element_type_names.begin());
}

bool holds_exact_integers(const FloatTensor& tensor) {
  return std::ranges::all_of(tensor.data, [](float value) { return std::abs(value) < 0x1p24F; });
}

std::vector<std::string> files_of(const HostPart& part) {
  if (!part.function || part.function->constants.empty()) return {part.file};
  return {part.file, part.function->constants};
}

}  // namespace nngen
