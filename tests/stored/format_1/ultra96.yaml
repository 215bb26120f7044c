format: 1
name: ultra96
description: Avnet Ultra96-V2, one HP port
part: xczu3eg-sbva484-1-i
yosys_family: xcup
dsp_kind: dsp48e2
clock_mhz: 250
axi_width: 128

# What the part has.
capacity:
  dsp: 360
  bram36: 216
  uram: 0
  lut: 70560

# What a design may take; the rest is left to the interconnect and your own logic.
budget:
  dsp: 360
  bram36: 200
  uram: 0
  lut: 50000

# The memory model behind every cycle figure.
dram:
  gigabytes_per_second: 3.3
  line_bytes: 64
  read_latency_ns: 256
  write_latency_ns: 144
  bursts_in_flight: 8

# For vivado/build.tcl and the device-tree overlay. Leave it out for a part without a Zynq processing system.
vivado:
  processing_system: zynq_ultrascale
  board_part: "*:ultra96v2:part0:*"
