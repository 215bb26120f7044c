#pragma once
#include <stdint.h>

typedef uint64_t XTime;
#define COUNTS_PER_SECOND 100000000

/* So late that ticks times a million would overflow. */
static inline void XTime_GetTime(XTime* ticks) { *ticks = UINT64_C(100000000000000250); }
