format: 1
name: kv260
description: AMD Kria KV260, one HP port
part: xck26-sfvc784-2LV-c
yosys_family: xcup
dsp_kind: dsp48e2
clock_mhz: 250
axi_width: 128

# What the part has.
capacity:
  dsp: 1248
  bram36: 144
  uram: 64
  lut: 117120

# What a design may take; the rest is left to the interconnect and your own logic.
budget:
  dsp: 1248
  bram36: 140
  uram: 64
  lut: 85000

# The memory model behind every cycle figure: the Ultra96's, since the one port is the limit.
dram:
  gigabytes_per_second: 3.3
  line_bytes: 64
  read_latency_ns: 256
  write_latency_ns: 144
  bursts_in_flight: 8

# For vivado/build.tcl and the device-tree overlay. Leave it out for a part without a Zynq processing system.
vivado:
  processing_system: zynq_ultrascale
  board_part: "*:kv260_som:part0:*"
