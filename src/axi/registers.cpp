#include "axi/registers.h"

#include <array>

namespace nngen {

std::span<const ControlRegister> control_registers() {
#define NNGEN_ROW(name, offset, access, description) \
  ControlRegister{#name, offset, RegisterAccess::access, description},
  static constexpr std::array table{NNGEN_REGISTERS(NNGEN_ROW)};
#undef NNGEN_ROW
  return table;
}

}  // namespace nngen
