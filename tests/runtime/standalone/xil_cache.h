#pragma once
#include <stdint.h>
#include <stdio.h>

typedef intptr_t INTPTR;

static inline void Xil_DCacheFlushRange(INTPTR address, INTPTR bytes) {
  printf("flush %lx+%ld\n", (long)address, (long)bytes);
}
static inline void Xil_DCacheInvalidateRange(INTPTR address, INTPTR bytes) {
  printf("invalidate %lx+%ld\n", (long)address, (long)bytes);
}
