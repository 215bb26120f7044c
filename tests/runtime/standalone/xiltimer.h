#pragma once
#include <stdint.h>

typedef uint64_t XTime;
#define COUNTS_PER_SECOND 100000000

/* As on a Zynq-7000, reading the timer does not start it. */
static XTime timer_ticks, timer_step;
static inline void XTime_GetTime(XTime* ticks) { *ticks = timer_ticks += timer_step; }
