#pragma once

#include <optional>
#include <string_view>

#include "import/operand.h"

namespace nngen::darknet_import {

// A .weights file: a header, then each layer's floats with nothing to say where they end.
class WeightsFile {
 public:
  explicit WeightsFile(std::string_view bytes);

  // Past the end it gives nothing and goes on counting, so that the refusal can name the right length.
  std::optional<Operand> take(const Shape& shape);

  void refuse_if_short() const;
  void refuse_if_long() const;

 private:
  [[noreturn]] void refuse_length() const;

  std::string_view bytes_;
  size_t position_;
};

}  // namespace nngen::darknet_import
