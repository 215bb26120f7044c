#pragma once
#include "xiltimer.h"

static inline void usleep(unsigned long microseconds) {
  timer_step = COUNTS_PER_SECOND / 1000000;
  timer_ticks += microseconds * timer_step;
}
