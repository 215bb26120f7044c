// The fields of a pixel's source, which says where its taps start, and of its target, which says where its results go.
`define NNGEN_SOURCE_Y 0+:16
`define NNGEN_SOURCE_X 16+:16
`define NNGEN_SOURCE_ADDRESS 32+:ADDRESS_BITS
`define NNGEN_SOURCE_BITS (32 + ADDRESS_BITS)
`define NNGEN_TARGET_ENDS_POOL 0
`define NNGEN_TARGET_OPERAND_ADDRESS 1+:ADDRESS_BITS
`define NNGEN_TARGET_OUTPUT_ADDRESS (1 + ADDRESS_BITS)+:ADDRESS_BITS
`define NNGEN_TARGET_BITS (1 + 2 * ADDRESS_BITS)
