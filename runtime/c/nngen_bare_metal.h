/* The back end for AMD's standalone board support package. It polls, and bus addresses are pointers. */
#ifndef NNGEN_BARE_METAL_H
#define NNGEN_BARE_METAL_H

#include "nngen_network.h"
#include "xil_cache.h"
#include "xil_io.h"
#ifdef SDT /* The flow of Vitis 2023.2 and later. */
#include "sleep.h"
#include "xiltimer.h"
#else
#include "xtime_l.h"
#endif

static inline uint32_t nngen_bare_metal_read(void* base, uint32_t offset) {
  return Xil_In32((UINTPTR)base + offset);
}

static inline void nngen_bare_metal_write(void* base, uint32_t offset, uint32_t value) {
  Xil_Out32((UINTPTR)base + offset, value);
}

static inline uint64_t nngen_bare_metal_microseconds(void* base) {
  const uint64_t rate = COUNTS_PER_SECOND;
  XTime ticks;
  (void)base;
  XTime_GetTime(&ticks);
  return ticks / rate * 1000000 + ticks % rate * 1000000 / rate;
}

static inline void nngen_bare_metal_flush(void* base, const nngen_region* region) {
  (void)base;
  Xil_DCacheFlushRange((INTPTR)region->data, region->bytes);
}

static inline void nngen_bare_metal_invalidate(void* base, const nngen_region* region) {
  (void)base;
  Xil_DCacheInvalidateRange((INTPTR)region->data, region->bytes);
}

/* `registers` is the address of the accelerator's saxi port. */
static inline nngen_status nngen_bare_metal_open(nngen_device* device, uintptr_t registers) {
  const nngen_platform platform = {(void*)registers,
                                   nngen_bare_metal_read,
                                   nngen_bare_metal_write,
                                   nngen_bare_metal_microseconds,
                                   NULL,
                                   nngen_bare_metal_flush,
                                   nngen_bare_metal_invalidate};
#ifdef SDT
  usleep(1); /* On a Zynq-7000 the timer stands still until the first sleep, and no wait would time out. */
#endif
  return nngen_open(device, &platform);
}

/* `data` lies in DRAM, on a 64-byte boundary. */
static inline nngen_memory nngen_bare_metal_memory(void* data, size_t bytes) {
  const nngen_memory memory = {data, (uintptr_t)data, bytes};
  return memory;
}

#endif
