#include "sim/host.h"

#include <algorithm>
#include <utility>

#include "base/error.h"

namespace nngen {
namespace {

// A frame that stays on chip leaves the bus quiet for nearly all of its time.
int64_t most_quiet_cycles(const Program& program) { return 2 * program.estimated_cycles + 200'000; }

// Ends a frame that keeps the bus busy for ever.
int64_t most_frame_cycles(const Program& program) { return 50 * program.estimated_cycles + 10'000'000; }

}  // namespace

template <typename Action>
uint32_t Host::guarded(void* context, Action action) {
  Host& host = *static_cast<Host*>(context);
  try {
    if (!host.failure_) return action(host);
  } catch (...) {
    host.failure_ = std::current_exception();
  }
  return 0;
}

Host::Host(Testbench& bench, const Memory& memory) : bench_(bench), memory_(memory) {
  const nngen_platform platform = {
      .context = this,
      .read_register =
          [](void* context, uint32_t offset) {
            return guarded(context, [=](Host& host) { return host.bench_.read_register(offset); });
          },
      .write_register =
          [](void* context, uint32_t offset, uint32_t value) {
            guarded(context, [=](Host& host) {
              const int64_t cycle = host.bench_.write_register(offset, value);
              if (offset == NNGEN_REG_START) host.start_cycle_ = cycle;
              return 0;
            });
          },
      .microseconds = [](void* context) -> uint64_t { return static_cast<Host*>(context)->bench_.cycle(); },
      .wait_for_interrupt =
          [](void* context, uint64_t timeout) {
            guarded(context, [=](Host& host) {
              host.watch_frame(timeout);
              return 0;
            });
          },
  };
  check(nngen_open(&device_, &platform));
  const auto answer = [](void* context, uint32_t opcode) {
    const auto is_answered = [=](Host& host) {
      if (host.on_call) host.on_call(opcode);
      return 1;
    };
    return guarded(context, is_answered) == 1 ? 0 : 1;
  };
  nngen_set_host_callback(&device_, answer, this);
}

void Host::check(nngen_status status) {
  const bool has_address = status >= NNGEN_READ_ERROR && status <= NNGEN_INVALID_COMMAND;
  const uint32_t address = has_address ? nngen_error_address(&device_) : 0;
  if (failure_) std::rethrow_exception(std::exchange(failure_, nullptr));
  if (status == NNGEN_OK) return;
  std::string message = nngen_status_text(status);
  if (has_address) message += ", at " + memory_.describe(address);
  if (status == NNGEN_TIMEOUT) message += ": " + position();
  throw CheckError(message);
}

std::string Host::position() const {
  const std::string name = kernel_ < kernels_.size() ? program_->layers[kernel_].name : "";
  return fmt::format("cycle {} of an estimated {}, layer {} '{}'", bench_.cycle() - start_cycle_,
                     program_->estimated_cycles, kernel_, name);
}

// Gives the current kernel all that the counters gained since it began.
void Host::close_layer() {
  const nngen_profile now = nngen_read_profile(&device_);
  if (kernel_ < kernels_.size()) {
    kernels_[kernel_] = {now.cycles - kernel_start_.cycles, now.weight_wait - kernel_start_.weight_wait,
                         now.load_wait - kernel_start_.load_wait, now.store_wait - kernel_start_.store_wait,
                         now.bank_wait - kernel_start_.bank_wait};
  }
  kernel_start_ = now;
}

void Host::watch_frame(int64_t most_cycles) {
  constexpr int64_t progress_interval = 1 << 15;
  const int64_t last_cycle = bench_.cycle() + most_cycles;
  int64_t next_report = bench_.cycle();
  do {
    const uint32_t kernel = bench_.read_register(NNGEN_REG_LAYER);
    if (kernel > kernel_ && kernel < kernels_.size()) {
      close_layer();
      kernel_ = kernel;
    }
    const int64_t quiet = bench_.cycle() - std::max(start_cycle_, bench_.last_transfer_cycle());
    if (quiet > most_quiet_cycles(*program_)) {
      throw CheckError(
          fmt::format("the accelerator hangs: no transfer for {} cycles, at {}", quiet, position()));
    }
    if (on_progress_ && bench_.cycle() >= next_report) {
      const double elapsed = bench_.cycle() - start_cycle_;
      on_progress_(std::min(0.99, elapsed / std::max<int64_t>(program_->estimated_cycles, 1)));
      next_report += progress_interval;
    }
  } while (!failure_ && !bench_.irq() && bench_.cycle() < last_cycle);
}

FrameRun Host::run_frame(const Program& program, std::span<const nngen_region> regions,
                         const std::function<void(double)>& on_progress) {
  program_ = &program;
  on_progress_ = on_progress;
  kernel_ = 0;
  kernel_start_ = {};
  kernels_.assign(program.layers.size(), {});
  const int64_t read_before = bench_.dram().read_bytes(), written_before = bench_.dram().write_bytes();

  check(nngen_prepare(&device_, regions.data(), regions.size()));
  check(nngen_run(&device_, regions.data(), regions.size(), most_frame_cycles(program)));
  close_layer();
  check(NNGEN_OK);
  if (bench_.last_irq_cycle() <= start_cycle_) throw CheckError("the frame ended without an interrupt");
  if (!bench_.bus_is_idle() || bench_.last_transfer_cycle() > bench_.last_irq_cycle()) {
    throw CheckError("the accelerator used maxi after its interrupt");
  }
  return {bench_.last_irq_cycle() - start_cycle_, bench_.dram().read_bytes() - read_before,
          bench_.dram().write_bytes() - written_before, kernels_};
}

}  // namespace nngen
