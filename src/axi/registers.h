#pragma once

#include <cstdint>
#include <span>
#include <string_view>

#include "runtime/c/nngen_registers.h"

namespace nngen {

enum class RegisterAccess { read_only, write_only, read_write };

struct ControlRegister {
  std::string_view name;
  uint32_t offset = 0;
  RegisterAccess access = RegisterAccess::read_only;
  std::string_view description;
};

// By rising offset. The last, ADDRESSES, stands for all address registers.
std::span<const ControlRegister> control_registers();

constexpr uint32_t address_register_offset(int index) { return NNGEN_REG_ADDRESSES + 4 * index; }

}  // namespace nngen
