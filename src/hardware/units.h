#pragma once

namespace nngen {

// Parts of the epilogue that are built only for models that use them.
struct Units {
  bool tables = false;
  bool logarithmic_tables = false;
  bool mix = false;
  bool arg_select = false;
  bool operator==(const Units&) const = default;
};

constexpr Units every_unit{true, true, true, true};

}  // namespace nngen
