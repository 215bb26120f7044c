#pragma once

// Verilator's run-time code prints through this, as VL_PRINTF, so that the shim hears of a failed assertion.
[[gnu::format(printf, 1, 2)]] void nngen_print(const char* format, ...);
