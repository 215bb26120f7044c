// What every accelerator can hold. The compiler reads these lines: they are their only definition.
`define NNGEN_BURST_BEATS 16
`define NNGEN_BURSTS_IN_FLIGHT 8  // In each direction.
`define NNGEN_MOST_SLICES 8  // The array's outputs, in vectors of lanes.
`define NNGEN_CHANNEL_ENTRIES 64
`define NNGEN_BIAS_BITS 40  // A channel's entry is {shift, multiplier, bias}.
`define NNGEN_SHORT_BIAS_BITS 32  // For weights with an offset, which takes the bits above.
`define NNGEN_INPUT_SUM_BITS 25  // Of the sum that such an offset multiplies.
`define NNGEN_MULTIPLIER_BITS 18
`define NNGEN_TABLE_SLOTS 2
`define NNGEN_TABLE_SEGMENTS 256
`define NNGEN_PAIR_TABLES_IN_LUTS 8  // So many lanes of a second epilogue take no block RAM.
