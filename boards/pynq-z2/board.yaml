format: 1
name: pynq-z2
description: TUL PYNQ-Z2, one HP port
part: xc7z020clg400-1
yosys_family: xc7
dsp_kind: dsp48e1
clock_mhz: 100
axi_width: 64

# What the part has.
capacity:
  dsp: 220
  bram36: 140
  uram: 0
  lut: 53200

# What a design may take; the rest is left to the interconnect and your own logic.
budget:
  dsp: 220
  bram36: 132
  uram: 0
  lut: 40000

# The memory model behind every cycle figure; assumed, not measured.
dram:
  gigabytes_per_second: 0.75
  line_bytes: 64
  read_latency_ns: 300
  write_latency_ns: 200
  bursts_in_flight: 8

# For vivado/build.tcl and the device-tree overlay. Leave it out for a part without a Zynq processing system.
vivado:
  processing_system: zynq_7000
  board_part: "*:pynq-z2:part0:*"
