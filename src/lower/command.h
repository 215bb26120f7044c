#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace nngen {

// The fields of one kind of command, read from the Verilog that decodes it, which is their only definition.
struct CommandLayout {
  struct Field {
    int first_bit, bits;
  };
  std::map<std::string, Field, std::less<>> fields;
  int bytes = 0;
};

const CommandLayout& transfer_layout();
const CommandLayout& compute_layout();

// Builds one command. A value that does not fit its field is an error, never truncated.
class Command {
 public:
  explicit Command(const CommandLayout& layout) : layout_(layout), bytes_(layout.bytes) {}
  Command(const CommandLayout& layout, const uint8_t* bytes)
      : layout_(layout), bytes_(bytes, bytes + layout.bytes) {}

  void set(std::string_view name, int64_t value) { put(name, {value}, false); }
  void set_signed(std::string_view name, int64_t value) { put(name, {value}, true); }
  // The values share the field equally, the first lowest.
  void set_each(std::string_view name, const std::vector<int64_t>& values) { put(name, values, false); }
  // For what the hardware adds up modulo its width: addresses, coordinates and their jumps.
  void set_modular(std::string_view name, std::vector<int64_t> values);

  // A field as `count` unsigned values, of at most 63 bits each.
  std::vector<int64_t> get_each(std::string_view name, int count) const;
  int64_t get(std::string_view name) const { return get_each(name, 1)[0]; }

  const CommandLayout& layout() const { return layout_; }
  const std::vector<uint8_t>& bytes() const { return bytes_; }

 private:
  const CommandLayout::Field& field(std::string_view name) const;
  void put(std::string_view name, const std::vector<int64_t>& values, bool is_signed);

  const CommandLayout& layout_;
  std::vector<uint8_t> bytes_;
};

}  // namespace nngen
