// The codes and sizes of commands. The compiler reads these lines: they are their only definition.
`define NNGEN_QUEUES 4
`define NNGEN_CONSTANTS_QUEUE 0
`define NNGEN_LOAD_QUEUE 1
`define NNGEN_COMPUTE_QUEUE 2
`define NNGEN_STORE_QUEUE 3
`define NNGEN_FIRST_OPCODE 160  // Plus the queue's number.
`define NNGEN_BLOCK_BYTES 64  // The header is one block, and each list is whole blocks.
`define NNGEN_TRANSFER_WORDS 3  // Of 128 bits.
`define NNGEN_COMPUTE_WORDS 11
`define NNGEN_PIXEL_LEVELS 4  // Loops of a compute command, inside that over groups.
`define NNGEN_TAP_LEVELS 2  // Between the loop along the depth and that over a weight's bytes.

// Where a burst's data goes. A command names one of those below the queues.
`define NNGEN_TO_ACTIVATIONS 0
`define NNGEN_TO_WEIGHTS 1
`define NNGEN_TO_LANE_WEIGHTS 2
`define NNGEN_TO_CHANNELS 3
`define NNGEN_TO_TABLE 4
`define NNGEN_TO_SLICE_WEIGHTS 5
`define NNGEN_TO_LEVELS 6  // The word's index says how often a packed word doubles: 1 to 3.
`define NNGEN_TO_PACKED_WEIGHTS 7
`define NNGEN_TO_FIRST_QUEUE 8  // Plus the queue's number.
`define NNGEN_TO_HEADER 12
