/* The Linux back end: registers and interrupt through UIO, memory through u-dma-buf. */
#ifndef NNGEN_LINUX_H
#define NNGEN_LINUX_H

#include "../nngen_network.h"

#ifdef __cplusplus
extern "C" {
#endif

/* NOLINTBEGIN(modernize-use-using, readability-identifier-naming): this header is C. */

/* It must not move while it is open. */
typedef struct {
  nngen_device device;
  nngen_memory memory; /* What is left of the buffer. */
  char problem[512];   /* After NNGEN_SYSTEM_ERROR: the file, and what went wrong. */

  /* The back end's own. */
  int uio, interrupt, sync_for_device, sync_for_cpu;
  void* registers;
  nngen_memory buffer;
} nngen_linux;

/* Opens the UIO device called `name` and the buffer udmabuf-`name`, and stops any frame that an earlier
 * process left running. `root` is the folder that holds dev/ and sys/: "/" on a board.
 * The interrupt is that device's own, or else that of `name`-irq, or else that of PYNQ's "fabric".
 * After a failure nothing is left open. */
nngen_status nngen_linux_open(nngen_linux* system, const char* root, const char* name);

/* Stops a running frame, and releases everything. */
void nngen_linux_close(nngen_linux* system);

/* NOLINTEND(modernize-use-using, readability-identifier-naming) */

#ifdef __cplusplus
}
#endif

#endif
