// Each unit's latency in cycles. Delay lines and the compiler's estimate follow these lines. A unit's registers do not,
// so simulation measures each unit against its line.
`define NNGEN_QUEUE_CYCLES(words) ((words) + 3)  // From one command's leaving to the offer of the next.
`define NNGEN_WALKER_CYCLES(pixels) ((pixels) + 3)  // From a command to its first tap, by the pixels of that tap.
`define NNGEN_BANK_READ_CYCLES 5  // From the grant.
`define NNGEN_FEEDER_CYCLES (`NNGEN_BANK_READ_CYCLES + 1)
`define NNGEN_WEIGHT_READ_CYCLES 3
`define NNGEN_DOT_PRODUCT_CYCLES(chain, double_clock) ((double_clock) != 0 ? (chain) / 2 + 5 : (chain) + 4)
`define NNGEN_OFFSET_CYCLES 3
`define NNGEN_SCALER_CYCLES 10
`define NNGEN_TABLE_CYCLES 7
`define NNGEN_OPERAND_CYCLES (`NNGEN_BANK_READ_CYCLES + 4)
`define NNGEN_MIXER_CYCLES 9
`define NNGEN_SELECTOR_CYCLES 3

// From a bundle's last tap to the first pick of its sums; and, without a table or offsets, from the last pick to done.
`define NNGEN_ARRAY_CYCLES(chain, double_clock) (`NNGEN_FEEDER_CYCLES + `NNGEN_DOT_PRODUCT_CYCLES(chain, double_clock) + 1)
`define NNGEN_EPILOGUE_CYCLES (`NNGEN_SCALER_CYCLES + `NNGEN_MIXER_CYCLES + `NNGEN_SELECTOR_CYCLES + 1)

// The drain rule. Each slice of a bundle, or pair of slices, takes a cycle for each pixel, and a pause after each if it has 16-bit results
// or operands, which take two bank accesses. A 16-bit input needs no pause, since its two places make one result.
// The row operations can skip the pauses, where such results end long pools and such operands are single numbers.
`define NNGEN_DRAIN_PAUSES(wide_input, wide_output, wide_operand, skips) (!(wide_input) && !(skips) && ((wide_output) || (wide_operand)))
`define NNGEN_DRAIN_CYCLES(pixels, slices, pauses) ((pixels) * (slices) * ((pauses) ? 2 : 1))
