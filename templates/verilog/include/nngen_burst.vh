// The fields of a burst, as in burst[`NNGEN_BURST_TARGET].
`define NNGEN_BURST_ENDS_COMMAND 0
`define NNGEN_BURST_TARGET 1+:4
`define NNGEN_BURST_LAST_BYTE 5+:4  // In the last beat.
`define NNGEN_BURST_FIRST_BYTE 9+:4  // In beat 0.
`define NNGEN_BURST_CHIP_ADDRESS 13+:24  // Of beat 0.
`define NNGEN_BURST_LAST_BEAT 37+:4
`define NNGEN_BURST_BUS_ADDRESS 41+:32
`define NNGEN_BURST_BITS 73
