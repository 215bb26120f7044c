#pragma once

#include <exception>
#include <span>
#include <vector>

#include "lower/program.h"
#include "runtime/c/nngen.h"
#include "sim/simulate.h"
#include "sim/testbench.h"

namespace nngen {

struct FrameRun {
  int64_t cycles = 0;  // From the start write to the interrupt.
  int64_t read_bytes = 0, write_bytes = 0;
  std::vector<KernelProfile> layers;
};

// The processor: runs the C driver on a testbench, where a cycle stands for a microsecond.
// While the driver waits for the interrupt, it follows the kernel counter and watches for a hang.
class Host {
 public:
  Host(Testbench& bench, const Memory& memory);
  Host(const Host&) = delete;
  Host& operator=(const Host&) = delete;

  // Is given the opcode of each call in mid-frame, after which the frame resumes.
  std::function<void(uint32_t)> on_call;

  // `on_progress` receives the estimated fraction of the frame. Throws CheckError for any failure.
  FrameRun run_frame(const Program& program, std::span<const nngen_region> regions,
                     const std::function<void(double)>& on_progress = {});

 private:
  // The driver is C, so a hook keeps its exception for `check`. Reads then give 0, which ends any wait.
  template <typename Action>
  static uint32_t guarded(void* context, Action action);
  void check(nngen_status status);

  void watch_frame(int64_t most_cycles);
  void close_layer();
  std::string position() const;

  Testbench& bench_;
  const Memory& memory_;
  nngen_device device_{};
  std::exception_ptr failure_;

  // Of the running frame.
  const Program* program_ = nullptr;
  std::function<void(double)> on_progress_;
  int64_t start_cycle_ = 0;
  uint32_t kernel_ = 0;
  nngen_profile kernel_start_{};
  std::vector<KernelProfile> kernels_;
};

}  // namespace nngen
