#include <gmock/gmock.h>
#include <yaml-cpp/yaml.h>

#include <cmath>

#include "base/error.h"
#include "gen/verilog.h"
#include "io/files.h"
#include "passes/simplify.h"
#include "quantize/measuring/accuracy.h"
#include "reference/float_reference.h"
#include "reference/integer_reference.h"
#include "tests/conformance/onnx_case.h"
#include "tests/support/cosimulation.h"
#include "tests/support/refusal.h"

namespace nngen::testing {
namespace {

constexpr double least_sqnr_db = 30;

class Conformance : public ::testing::Test {
 protected:
  // For each case of a section of exceptions.yaml, the key that it stands under.
  static std::map<std::string, std::string> listed(const char* section) {
    const YAML::Node file = YAML::LoadFile(NNGEN_SOURCE_DIR "/tests/conformance/exceptions.yaml");
    std::map<std::string, std::string> keys;
    for (const auto& group : file[section]) {
      for (const auto& name : group.second) keys[name.as<std::string>()] = group.first.as<std::string>();
    }
    return keys;
  }

  static std::vector<ComputedInputs> variants(const OnnxCase& each) {
    if (!each.has_several_operands()) return {ComputedInputs::first};
    return {ComputedInputs::first, ComputedInputs::all_floats};
  }

  static void expect_documented(const std::string& row, size_t count) {
    const std::string line = fmt::format("| {} | {} |", row, count);
    EXPECT_NE(read_file(NNGEN_SOURCE_DIR "/docs/operators.md").find(line), std::string::npos)
        << "docs/operators.md lacks " << line;
  }

  const std::vector<OnnxCase> cases = supported_onnx_cases();
  const std::map<std::string, std::string> refused = listed("refused"), differing = listed("differing"),
                                           coarse = listed("coarse"), unsimulated = listed("unsimulated");
};

// With the relative tolerance of ONNX's own runner.
bool is_close(const FloatTensor& expected, const FloatTensor& actual) {
  return expected.shape == actual.shape &&
         std::ranges::equal(expected.data, actual.data, [](float a, float b) {
           return a == b || std::abs(a - b) <= 1e-6 + 1e-3 * std::abs(a) || (std::isnan(a) && std::isnan(b));
         });
}

// Calibrates on the case's own input, and returns the SQNR of the worst output.
double simulated_sqnr_db(const OnnxCase::Imported& imported, const Hardware& hardware,
                         const std::filesystem::path& verilog) {
  const IntegerGraph integers = quantize(simplify(imported.graph), std::vector<Frame>{imported.inputs});
  const CodeFrame inputs = quantize_inputs(integers, imported.inputs);
  const Program program = lower_for(integers, hardware, ultra96_dram());
  const CodeFrame codes = simulate(verilog, hardware, ultra96_dram(), integers, program, {inputs}).outputs[0];
  EXPECT_TRUE(codes == run_integer(integers, inputs)) << "the hardware differs from the integer reference";
  const Frame actual = dequantize_outputs(integers, codes);
  double worst = INFINITY;
  for (size_t i = 0; i < actual.size(); ++i)
    worst = std::min(worst, sqnr_db(imported.expected[i], actual[i]));
  return worst;
}

TEST_F(Conformance, ListsOnlyCasesThatExist) {
  for (const auto* section : {&refused, &differing, &coarse, &unsimulated}) {
    for (const auto& [name, key] : *section)
      EXPECT_EQ(std::ranges::count(cases, name, &OnnxCase::name), 1) << name;
  }
}

TEST_F(Conformance, RefusesTheListedCasesForTheirReasons) {
  for (const OnnxCase& each : cases) {
    if (!refused.contains(each.name)) continue;
    EXPECT_REFUSAL(each.import(ComputedInputs::first), refused.at(each.name)) << each.name;
  }
  expect_documented("Refused", refused.size());
}

TEST_F(Conformance, FloatReferenceGivesTheExpectedValues) {
  for (const OnnxCase& each : cases) {
    if (refused.contains(each.name)) continue;
    for (const ComputedInputs computed : variants(each)) {
      try {
        const auto [graph, inputs, expected] = each.import(computed);
        EXPECT_EQ(std::ranges::equal(expected, run_float(graph, inputs), is_close),
                  !differing.contains(each.name))
            << each.name;
      } catch (const InputError& error) {
        ADD_FAILURE() << each.name << " is refused: " << error.what();
      }
    }
  }
  expect_documented("Cases", cases.size());
  expect_documented("Differ", differing.size());
  expect_documented("Pass in the float reference", cases.size() - refused.size() - differing.size());
}

TEST_F(Conformance, HardwareIsBitExactAndNearTheExpectedValues) {
  const Hardware hardware = cramped_hardware();
  const TemporaryFolder verilog;
  for (const auto& [name, text] : verilog_files(hardware)) write_file(verilog.path() / name, text);
  size_t simulated = 0;
  for (const OnnxCase& each : cases) {
    if (each.is_folded() || refused.contains(each.name) || differing.contains(each.name)) continue;
    if (unsimulated.contains(each.name)) continue;
    SCOPED_TRACE(each.name);
    double worst = INFINITY;
    try {
      for (const ComputedInputs computed : variants(each))
        worst = std::min(worst, simulated_sqnr_db(each.import(computed), hardware, verilog.path()));
    } catch (const std::exception& error) {
      ADD_FAILURE() << each.name << " fails: " << error.what();
    }
    const bool is_coarse = coarse.contains(each.name);
    EXPECT_GE(worst, is_coarse ? std::stod(coarse.at(each.name)) : least_sqnr_db) << each.name;
    EXPECT_FALSE(is_coarse && worst >= least_sqnr_db) << "it need not be listed as coarse";
    ++simulated;
  }
  expect_documented("Bit-exact in the hardware", simulated);
  expect_documented(fmt::format("Of those, {} dB or more from the expected values", least_sqnr_db),
                    simulated - coarse.size());
}

}  // namespace
}  // namespace nngen::testing
