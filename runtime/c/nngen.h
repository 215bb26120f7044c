/* The host driver of an nngen-cpp accelerator. C99; it allocates nothing and needs no operating system.
 *
 *   nngen_open(&device, &platform);             once
 *   nngen_prepare(&device, regions, count);     once the parameter image is in its region
 *   nngen_run(&device, regions, count, limit);  for each frame; or nngen_start, other work, nngen_wait
 */
#ifndef NNGEN_H
#define NNGEN_H

#include <stddef.h>
#include <stdint.h>

#include "nngen_registers.h"

#ifdef __cplusplus
extern "C" {
#endif

/* NOLINTBEGIN(modernize-use-using, readability-identifier-naming): this header is C. */

typedef enum {
  NNGEN_OK = 0,
  /* The values of the ERROR register. */
  NNGEN_READ_ERROR = 1,
  NNGEN_WRITE_ERROR = 2,
  NNGEN_INVALID_COMMAND = 3,
  NNGEN_WRONG_HARDWARE = 4,
  /* Found by the driver. */
  NNGEN_NO_DEVICE = 16,
  NNGEN_WRONG_FORMAT = 17,
  NNGEN_BAD_PARAMETERS = 18,
  NNGEN_BAD_REGION = 19,
  NNGEN_BUSY = 20,
  NNGEN_NOT_STARTED = 21,
  NNGEN_TIMEOUT = 22,
  NNGEN_OTHER_MODEL = 23,
  NNGEN_NO_MEMORY = 24,
  NNGEN_BAD_TENSOR = 25,
  NNGEN_SYSTEM_ERROR = 26,
  NNGEN_NO_CALLBACK = 27,
  NNGEN_HOST_FAILED = 28
} nngen_status;

typedef enum { NNGEN_TEMPORARIES, NNGEN_OUTPUT, NNGEN_INPUT, NNGEN_PARAMETERS } nngen_role;

/* A physically contiguous block of DRAM. The manifest gives the first three fields. */
typedef struct {
  nngen_role role;
  uint32_t address_register; /* An index: 0 is the register at 0x84. */
  uint32_t bytes;
  uint32_t bus_address; /* As the accelerator sees it; a multiple of 64. */
  void* data;           /* As the host sees it. */
} nngen_region;

/* What the driver needs from the system. Each hook receives `context`. */
typedef struct {
  void* context;
  uint32_t (*read_register)(void* context, uint32_t offset);
  void (*write_register)(void* context, uint32_t offset, uint32_t value);
  /* A clock that never runs backwards. */
  uint64_t (*microseconds)(void* context);
  /* Returns when irq is high or the time is over, or earlier. If null, the driver polls. */
  void (*wait_for_interrupt)(void* context, uint64_t timeout_us);
  /* Cache upkeep. Both may be null for uncached or coherent memory. */
  void (*flush)(void* context, const nngen_region* region);
  void (*invalidate)(void* context, const nngen_region* region);
} nngen_platform;

/* Does the work of the host part with this opcode, and returns 0 unless it fails. */
typedef int (*nngen_host_callback)(void* context, uint32_t opcode);

typedef struct {
  nngen_platform platform;
  uint64_t hardware_id;
  const nngen_region* running; /* The regions of the frame that has started, or null. */
  size_t running_count;
  nngen_host_callback host_callback;
  void* host_context;
} nngen_device;

/* The counters of the running frame, or of the last one. The waits are in cycles. */
typedef struct {
  uint32_t layer;
  uint32_t cycles;
  uint32_t weight_wait, load_wait, store_wait, bank_wait;
} nngen_profile;

/* Checks that an accelerator answers, and reads its hardware id. */
nngen_status nngen_open(nngen_device* device, const nngen_platform* platform);

/* For models with host parts. In the callback the outputs are ready to read, and the inputs may be written.
 */
void nngen_set_host_callback(nngen_device* device, nngen_host_callback callback, void* context);

/* Checks the regions and the parameter image against the hardware, and flushes every region. */
nngen_status nngen_prepare(nngen_device* device, const nngen_region* regions, size_t count);

/* Flushes the inputs and outputs, writes every address and starts a frame.
 * `regions` must last until the frame has ended. Frames may use different regions, or different models. */
nngen_status nngen_start(nngen_device* device, const nngen_region* regions, size_t count);

/* Waits for the frame's end; on NNGEN_OK the outputs are ready to read.
 * After NNGEN_TIMEOUT the frame is still running: wait again, or call nngen_reset.
 * It calls the host's callback whenever the frame pauses for it, and that time does not count. If the
 * callback is missing, fails or resets the frame, the frame is abandoned. */
nngen_status nngen_wait(nngen_device* device, uint64_t timeout_us);

/* nngen_start, then nngen_wait. */
nngen_status nngen_run(nngen_device* device, const nngen_region* regions, size_t count, uint64_t timeout_us);

/* Abandons the running frame, if there is one, and waits until the bus is drained. */
nngen_status nngen_reset(nngen_device* device, uint64_t timeout_us);

/* The bus address that goes with the last error that the hardware reported. */
uint32_t nngen_error_address(const nngen_device* device);

nngen_profile nngen_read_profile(const nngen_device* device);

const char* nngen_status_text(nngen_status status);

/* NOLINTEND(modernize-use-using, readability-identifier-naming) */

#ifdef __cplusplus
}
#endif

#endif
