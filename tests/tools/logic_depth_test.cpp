#include "tools/logic_depth.h"

#include <gtest/gtest.h>

#include "base/error.h"

namespace nngen {
namespace {

NetlistCell gate(Net from, Net to) { return {"gate", "LUT1", {{"I0", {from}}}, {{"O", {to}}}}; }
NetlistCell flop(Net from, Net to) { return {"flop", "FDRE", {{"D", {from}}}, {{"Q", {to}}}}; }
int levels_to(Net end, std::vector<NetlistCell> cells) {
  return deepest_path({std::move(cells), {{"out", {end}}}}).levels;
}

TEST(LogicDepth, RegistersEndAPath) {
  const DeepestPath path =
      deepest_path({{gate(1, 2), gate(2, 3), flop(3, 4), gate(4, 1)}, {}, {{4, "count_q"}}});
  EXPECT_EQ(path.levels, 3);
  EXPECT_EQ(path.endpoint, "count_q (FDRE.D)");
}

TEST(LogicDepth, CarriesAndWideMultiplexersPassAPathOnUncounted) {
  const NetlistCell carry{"carry", "CARRY4", {{"S", {0, 2, 0, 0}}}, {{"O", {10, 11, 12, 13}}}};
  const NetlistCell mux{"mux", "MUXF7", {{"I0", {13}}}, {{"O", {14}}}};
  EXPECT_EQ(levels_to(15, {gate(1, 2), carry, mux, gate(14, 15)}), 2);
  EXPECT_EQ(levels_to(10, {gate(1, 2), carry}), 0);
}

TEST(LogicDepth, ALutRamIsOneLevelFromItsOwnReadAddress) {
  const NetlistCell ram{
      "ram", "RAM32M", {{"ADDRA", {2}}, {"ADDRB", {1}}, {"DIA", {2}}}, {{"DOA", {3}}, {"DOB", {4}}}};
  EXPECT_EQ(levels_to(5, {gate(1, 2), ram, gate(3, 5)}), 3);
  EXPECT_EQ(levels_to(5, {gate(1, 2), ram, gate(4, 5)}), 2);
}

TEST(LogicDepth, RefusesLoopsAndUnknownCells) {
  EXPECT_THROW(levels_to(2, {gate(1, 2), gate(2, 1)}), CheckError);
  EXPECT_THROW(levels_to(1, {{"latch", "LDCE"}}), CheckError);
}

}  // namespace
}  // namespace nngen
