// The values of DSP_KIND. The compiler reads these lines: they are their only definition.
`define NNGEN_INFERRED 0
`define NNGEN_DSP48E1 1
`define NNGEN_DSP48E2 2

// In a packed DSP, one product sits above this many bits of the other.
`define NNGEN_SPLIT(kind) ((kind) == `NNGEN_DSP48E1 ? 16 : 18)

// The longest chain of packed DSPs whose low half cannot overflow, with weights in -127..127.
`define NNGEN_LONGEST_CHAIN(kind) ((kind) == `NNGEN_DSP48E1 ? 2 : 8)
`define NNGEN_CHAIN(kind, lanes) ((lanes) < `NNGEN_LONGEST_CHAIN(kind) ? (lanes) : `NNGEN_LONGEST_CHAIN(kind))

// The slow cycles that a sum takes to pass so many DSPs of a chain.
`define NNGEN_SKEW(dsps, double_clock) ((double_clock) != 0 ? (dsps) / 2 : (dsps))
