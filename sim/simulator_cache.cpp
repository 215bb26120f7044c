// Runs the compiler directly, because Verilator's makefiles refuse a folder with a space in its path.
#include "sim/simulator_cache.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <boost/algorithm/string/trim.hpp>
#include <chrono>
#include <cstdlib>
#include <future>

#include "base/error.h"
#include "io/embedded.h"
#include "io/files.h"
#include "io/hash.h"
#include "sim/cache_limit.h"
#include "sim/shim/pins.h"
#include "tools/process.h"

namespace nngen {
namespace {

namespace fs = std::filesystem;
using Words = std::vector<std::string>;

constexpr ExternalProgram verilator{"verilator", "verilator"};
constexpr ExternalProgram compiler{"g++", "g++"};
constexpr std::string_view compile_label = "Compiling the simulator";
constexpr std::string_view shim_folder = "sim/shim/";

Words joined(Words first, const Words& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

struct VerilatorInstallation {
  std::string version = run_program(verilator, {"--version"});
  std::string root = boost::trim_copy(run_program(verilator, {"--getenv", "VERILATOR_ROOT"}));
};

// How a simulator is built, whatever its Verilog.
struct Recipe {
  std::string verilator_version;
  Words verilator_flags, compiler_flags, runtime_sources, libraries;

  std::string text() const {
    return fmt::format("{}\n{}\n{}\n{}\n{}\n", verilator_version, fmt::join(verilator_flags, " "),
                       fmt::join(compiler_flags, " "), fmt::join(runtime_sources, " "),
                       fmt::join(libraries, " "));
  }
};

// A short simulation takes less time than optimising its simulator does.
std::string optimisation_flag() {
  const char* chosen = std::getenv("NNGEN_SIM_OPTIMISATION");
  const std::string level = chosen != nullptr && *chosen != '\0' ? chosen : "2";
  if (level.size() != 1 || level.find_first_of("0g123") != 0) {
    refuse("NNGEN_SIM_OPTIMISATION is '{}'; give one of g++'s levels 0, g, 1, 2 or 3", level);
  }
  return "-O" + level;
}

Recipe make_recipe(TraceFormat trace) {
  static const VerilatorInstallation installed;
  Recipe recipe{
      .verilator_version = installed.version,
      .verilator_flags = {"--cc", "--prefix", "Vtop", "--Mdir", "model", "-O3", "--x-assign", "unique",
                          "--x-initial", "unique", "--output-split", "10000", "-Wno-fatal", "-Wno-lint",
                          "-Wno-style", "shared_code.vlt"},
      .compiler_flags = {"-std=c++20", optimisation_flag(), "-w", "-fPIC", "-fvisibility=hidden", "-Imodel",
                         "-include", "printing.h", "-DVL_PRINTF=nngen_print", "-DVL_USER_STOP",
                         "-DVL_USER_FINISH", "-I" + installed.root + "/include",
                         "-I" + installed.root + "/include/vltstd",
                         fmt::format("-DVM_TRACE={:d}", trace != TraceFormat::none),
                         fmt::format("-DVM_TRACE_FST={:d}", trace == TraceFormat::fst)},
      .runtime_sources = {"verilated.cpp", "verilated_threads.cpp"},
      .libraries = {"-pthread"},
  };
  if (trace == TraceFormat::vcd) {
    recipe.verilator_flags.emplace_back("--trace");
    recipe.runtime_sources.emplace_back("verilated_vcd_c.cpp");
  } else if (trace == TraceFormat::fst) {
    recipe.verilator_flags.emplace_back("--trace-fst");
    recipe.runtime_sources.emplace_back("verilated_fst_c.cpp");
    recipe.libraries.emplace_back("-lz");
  }
  if (std::getenv(coverage_variable) != nullptr) {
    recipe.verilator_flags.emplace_back("--coverage-line");
    recipe.compiler_flags.emplace_back("-DVM_COVERAGE=1");
    recipe.runtime_sources.emplace_back("verilated_cov.cpp");
  }
  return recipe;
}

// Several sources compiled as one, so that Verilator's headers are parsed few times.
struct CompileUnit {
  std::string name;
  Words sources;
  Words extra_flags;
  uintmax_t bytes = 0;
};

// Two even units of the code that runs every cycle, and one, left unoptimised, of the code that runs once.
std::vector<CompileUnit> model_units(const fs::path& work) {
  std::vector<std::pair<uintmax_t, std::string>> files;
  for (const auto& entry : fs::directory_iterator(work / "model")) {
    if (entry.path().extension() == ".cpp") files.emplace_back(entry.file_size(), entry.path().filename());
  }
  std::ranges::sort(files, std::greater<>());
  CompileUnit first{"first"}, second{"second", {"shim.cpp"}}, once{"once", {}, {"-O0"}};
  for (const auto& [bytes, name] : files) {
    CompileUnit& lighter = first.bytes <= second.bytes ? first : second;
    CompileUnit& unit = name.ends_with("__Slow.cpp") || name == "Vtop__Syms.cpp" ? once : lighter;
    unit.sources.push_back(name);
    unit.bytes += bytes;
  }
  return {first, second, once};
}

void compile_unit(const CompileUnit& unit, const Recipe& recipe, const fs::path& work,
                  const std::function<void()>& on_wait) {
  std::string includes;
  for (const std::string& source : unit.sources) includes += fmt::format("#include \"{}\"\n", source);
  write_file(work / (unit.name + ".cpp"), includes);
  run_program(compiler, joined(joined(recipe.compiler_flags, unit.extra_flags), {"-c", unit.name + ".cpp"}),
              work, {.on_wait = on_wait});
}

void compile_in_two_jobs(const std::vector<CompileUnit>& units, const Recipe& recipe, const fs::path& work,
                         const Progress& progress) {
  std::atomic<size_t> taken = 0, done = 0;
  std::atomic<bool> is_abandoned = false;
  const auto job = [&] {
    for (size_t index = taken++; index < units.size(); index = taken++) {
      compile_unit(units[index], recipe, work, [&] {
        if (is_abandoned) throw CheckError("the simulator's compilation was abandoned");
      });
      ++done;
    }
  };
  // This thread only reports, so that the caller can cancel at any time.
  std::array jobs{std::async(std::launch::async, job), std::async(std::launch::async, job)};
  try {
    for (std::future<void>& each : jobs) {
      while (each.wait_for(std::chrono::milliseconds(100)) != std::future_status::ready) {
        if (progress) progress(compile_label, static_cast<double>(done) / (units.size() + 1));
      }
      each.get();
    }
  } catch (...) {
    is_abandoned = true;
    throw;
  }
}

// Results enter the cache by renaming, so another run sees a whole file or none.
void build_library(const VerilogSources& sources, const std::string& top, const Recipe& recipe,
                   const fs::path& library, const Progress& progress) {
  const auto report_start = [&] {
    if (progress) progress(compile_label, 0);
  };
  report_start();
  const TemporaryFolder temporary(library.parent_path());
  const fs::path& work = temporary.path();
  for (const auto& [path, text] : embedded_files()) {
    if (path.starts_with(shim_folder)) write_file(work / path.substr(shim_folder.size()), text);
  }
  run_program(
      verilator,
      joined(joined(recipe.verilator_flags, {"--top-module", top}), stage_verilog_sources(sources, work)),
      work, {.on_wait = report_start});

  // Verilator's own run-time code is the same for every design.
  const fs::path runtime = library.parent_path() / (sha256_hex(recipe.text()) + ".o");
  std::error_code missing;
  const bool has_runtime = fs::copy_file(runtime, work / "runtime.o", missing);  // The cache may shed it.
  std::vector<CompileUnit> units = model_units(work);
  Words link = {"-shared", "-o", "simulator.so", "runtime.o"};
  for (const CompileUnit& unit : units) link.push_back(unit.name + ".o");
  if (!has_runtime) units.insert(units.begin(), {"runtime", recipe.runtime_sources, {"-O1"}});
  compile_in_two_jobs(units, recipe, work, progress);

  run_program(compiler, joined(link, recipe.libraries), work);
  if (!has_runtime) fs::rename(work / "runtime.o", runtime);
  mark_as_used(runtime);
  fs::rename(work / "simulator.so", library);
  if (progress) progress(compile_label, 1);
}

}  // namespace

fs::path cache_folder() {
  constexpr std::array<std::pair<const char*, const char*>, 3> places = {
      {{"NNGEN_CACHE_DIR", ""}, {"XDG_CACHE_HOME", "nngen-cpp"}, {"HOME", ".cache/nngen-cpp"}}};
  for (const auto& [variable, below] : places) {
    const char* value = std::getenv(variable);
    if (value != nullptr && *value != '\0') return fs::absolute(value) / below;
  }
  refuse("HOME is not set; set NNGEN_CACHE_DIR to a folder for compiled simulators");
}

fs::path compiled_simulator(const VerilogSources& sources, const std::string& top, TraceFormat trace,
                            const Progress& progress) {
  const Recipe recipe = make_recipe(trace);
  std::string key = recipe.text() + top + "\n";
  for (const auto& [name, text] : sources) key += fmt::format("{} {}\n{}", name, text.size(), text);
  for (const auto& [path, text] : embedded_files()) {
    if (path.starts_with(shim_folder)) key += text;
  }
  fs::path library = cache_folder() / (sha256_hex(key) + ".so");
  const uintmax_t limit = cache_limit_bytes();
  mark_as_used(library);
  std::error_code unreadable;
  if (!fs::exists(library, unreadable)) build_library(sources, top, recipe, library, progress);
  trim_cache(library.parent_path(), limit);
  return library;
}

}  // namespace nngen
