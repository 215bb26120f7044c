/* Stand-ins for the headers of AMD's standalone board support package. */
#pragma once
#include <stdint.h>

typedef uintptr_t UINTPTR;

static inline uint32_t Xil_In32(UINTPTR address) { return *(volatile uint32_t*)address; }
static inline void Xil_Out32(UINTPTR address, uint32_t value) { *(volatile uint32_t*)address = value; }
