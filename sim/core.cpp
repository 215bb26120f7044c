#include "sim/core.h"

#include <dlfcn.h>

#include <climits>

#include "base/error.h"
#include "io/files.h"
#include "sim/simulator_cache.h"

namespace nngen {
namespace {

// The library stays loaded: Verilator's thread-local objects outlive a model.
const ShimFunctions& load_shim(const std::filesystem::path& library) {
  void* handle = dlopen(library.c_str(), RTLD_NOW | RTLD_LOCAL);
  const void* functions = handle != nullptr ? dlsym(handle, shim_symbol) : nullptr;
  if (functions == nullptr) {
    refuse("cannot load the simulator ({}); delete that file, or set NNGEN_CACHE_DIR to another folder",
           dlerror());
  }
  return *static_cast<const ShimFunctions*>(functions);
}

class VerilatedCore : public Core {
 public:
  VerilatedCore(const ShimFunctions& shim, const CoreOptions& options)
      : shim_(shim),
        model_(shim.create(static_cast<int>(options.seed % INT_MAX) + 1, options.trace.c_str()),
               shim.destroy) {}

  void tick(Pins& pins) override {
    if (const char* reason = shim_.tick(model_.get(), &pins))
      throw CheckError(fmt::format("the Verilog stopped the simulation at {}", reason));
  }

 private:
  const ShimFunctions& shim_;
  std::unique_ptr<void, void (*)(void*)> model_;
};

}  // namespace

std::unique_ptr<Core> verilated_core(const std::filesystem::path& verilog_folder, const std::string& top,
                                     const CoreOptions& options) {
  const VerilogSources sources = read_verilog_sources(verilog_folder);
  TraceFormat format = TraceFormat::none;
  if (!options.trace.empty()) {
    write_file(options.trace, "");  // Verilator says nothing when it cannot open the file.
    format = options.trace.extension() == ".fst" ? TraceFormat::fst : TraceFormat::vcd;
  }
  return std::make_unique<VerilatedCore>(
      load_shim(compiled_simulator(sources, top, format, options.progress)), options);
}

}  // namespace nngen
