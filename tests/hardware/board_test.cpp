#include "hardware/board.h"

#include <boost/algorithm/string/replace.hpp>

#include "io/embedded.h"
#include "io/files.h"
#include "tests/support/refusal.h"

namespace nngen {
namespace {

Board edited_board(const std::string& from, const std::string& to, const std::string& start = "") {
  const TemporaryFolder folder;
  const std::string text(embedded_files().at("boards/ultra96/board.yaml"));
  write_file(folder.path() / "mine.yaml", start + boost::replace_all_copy(text, from, to));
  return load_board(folder.path() / "mine.yaml");
}

TEST(Board, Ultra96HasItsDramModelInCycles) {
  const Board board = load_board("ultra96");
  EXPECT_EQ(board.capacity.bram36, 216);
  EXPECT_EQ(board.budget.lut, 50'000);
  EXPECT_DOUBLE_EQ(board.dram.bytes_per_cycle, 13.2);
  EXPECT_EQ(board.dram.read_latency, 64);
  EXPECT_EQ(board.dram.write_latency, 36);
}

TEST(Board, DramKeepsItsSpeedOnAnotherClock) {
  for (const Board& board : {with_clock(load_board("ultra96"), 100), edited_board("mhz: 250", "mhz: 100")}) {
    EXPECT_DOUBLE_EQ(board.dram.bytes_per_cycle, 33);
    EXPECT_EQ(board.dram.read_latency, 26);
    EXPECT_EQ(board.dram.write_latency, 15);
  }
  EXPECT_REFUSAL(with_clock(load_board("ultra96"), 250e6), "from 1 to 1000 MHz");
}

TEST(Board, ReadsFilesAsPeopleSaveThem) {
  EXPECT_EQ(edited_board("\n", "\r\n", "\xEF\xBB\xBF").part, "xczu3eg-sbva484-1-i");
  EXPECT_EQ(edited_board("dsp: 360", "dsp: 0360").budget.dsp, 360);
}

TEST(Board, TheVivadoSectionIsOptionalAndChecked) {
  EXPECT_EQ(load_board("pynq-z2").processing_system, ProcessingSystem::zynq_7000);
  const std::string section =
      "vivado:\n  processing_system: zynq_ultrascale\n  board_part: \"*:ultra96v2:part0:*\"\n";
  EXPECT_EQ(edited_board(section, "").processing_system, ProcessingSystem::none);
  EXPECT_REFUSAL(edited_board("zynq_ultrascale", "zynq_7000"), "mine.yaml:34: 'processing_system' must be");
  EXPECT_REFUSAL(edited_board("ultra96v2", "[ultra96]"), "mine.yaml:35: 'board_part' must be a name");
  EXPECT_REFUSAL(edited_board("xczu3eg-", "xczu3eg "), "mine.yaml:4: 'part' must be a name");
  EXPECT_REFUSAL(edited_board(section, section + "  board_connections: {som: \"[carrier]\"}\n"),
                 "mine.yaml:36: 'som' must be a name");
}

TEST(Board, FaultsAreRefusedWithTheirLine) {
  EXPECT_REFUSAL(load_board("ultra69"), "unknown board 'ultra69': give a built-in board (");
  EXPECT_REFUSAL(edited_board("clock_mhz", "clock"), "mine.yaml:7: unknown key 'clock'");
  EXPECT_REFUSAL(edited_board("axi_width", "clock_mhz"), "mine.yaml:8: the key 'clock_mhz' is given twice");
  EXPECT_REFUSAL(edited_board("  lut: 70560\n", ""), "mine.yaml:12: the key 'lut' is missing");
  EXPECT_REFUSAL(edited_board("width: 128", "width: 96"), "mine.yaml:8: 'axi_width' must be a power of two");
  EXPECT_REFUSAL(edited_board("mhz: 250", "mhz:"), "mine.yaml:7: 'clock_mhz' must be a number");
  EXPECT_REFUSAL(edited_board("3.3", ".nan"), "'gigabytes_per_second' must be a number");
  EXPECT_REFUSAL(edited_board("50000", "50,000"), "mine.yaml:22: 'lut' must be a whole number");
  EXPECT_REFUSAL(edited_board("bram36: 200", "bram36: 217"), "'bram36' must be a number from 0 to 216");
  EXPECT_REFUSAL(edited_board("format: 1", "format: 2"), "'format' must be at most 1");
  EXPECT_REFUSAL(edited_board("name: ultra96", "name: [ultra96"), "not valid YAML");
}

TEST(Board, AStrayCommaIsRefusedWithItsLine) {
  EXPECT_REFUSAL(edited_board("format: 1", "{format: 1},"), "not valid YAML (a stray comma");
  EXPECT_REFUSAL(edited_board("format: 1", ",format: 1"), "mine.yaml:1: not valid YAML (a stray comma");
}

}  // namespace
}  // namespace nngen
