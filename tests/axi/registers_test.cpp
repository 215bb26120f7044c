#include "axi/registers.h"

#include <fmt/format.h>
#include <gmock/gmock.h>

#include <regex>

#include "axi/ports.h"
#include "io/embedded.h"
#include "io/files.h"

namespace nngen {

TEST(Registers, TheVerilogHasTheTablesOffsets) {
  const std::string verilog(embedded_files().at("templates/verilog/control/nngen_registers.v"));
  const std::regex line(R"(localparam \[11:0\] REG_(\w+) *= 12'h(\w+);)");
  std::map<std::string, uint32_t> in_verilog, in_table;
  for (std::sregex_iterator match(verilog.begin(), verilog.end(), line), end; match != end; ++match) {
    in_verilog[match->str(1)] = std::stoul(match->str(2), nullptr, 16);
  }
  for (const ControlRegister& row : control_registers()) in_table[std::string(row.name)] = row.offset;
  EXPECT_EQ(in_verilog, in_table);
}

TEST(Registers, TheManualListsEveryRegisterAndPort) {
  const std::string manual = read_file(NNGEN_SOURCE_DIR "/docs/registers.md");
  std::string table;
  for (const ControlRegister& row : control_registers()) {
    table += fmt::format("| 0x{:02X} | `{}` | {} | {} |\n", row.offset, row.name,
                         std::array{"R", "W", "RW"}[static_cast<size_t>(row.access)], row.description);
  }
  EXPECT_THAT(manual, ::testing::HasSubstr("|---|\n" + table + "\n"));
  for (const TopPort& port : top_ports({.double_clock = true}))
    EXPECT_THAT(manual, ::testing::HasSubstr("`" + port.name + "`"));
}

TEST(Registers, OffsetsRiseAndTheAddressRegistersComeLast) {
  const auto table = control_registers();
  for (size_t i = 1; i < table.size(); ++i) EXPECT_GE(table[i].offset, table[i - 1].offset + 4);
  EXPECT_EQ(table.back().offset, address_register_offset(0));
  EXPECT_EQ(address_register_offset(1), 0x88);
}

}  // namespace nngen
