format: 1
name: zcu104
description: AMD ZCU104
part: xczu7ev-ffvc1156-2-e
yosys_family: xcup
dsp_kind: dsp48e2
clock_mhz: 250
axi_width: 128

# What the part has.
capacity:
  dsp: 1728
  bram36: 312
  uram: 96
  lut: 230400

# What a design may take; the rest is left to the interconnect and your own logic.
budget:
  dsp: 1728
  bram36: 296
  uram: 96
  lut: 165000

# The memory model behind every cycle figure. The bandwidths follow measurements on a ZCU102, whose DRAM is as wide.
dram:
  gigabytes_per_second: 6
  two_port_gigabytes_per_second: 9
  line_bytes: 64
  read_latency_ns: 256
  write_latency_ns: 144
  bursts_in_flight: 8

# For vivado/build.tcl and the device-tree overlay. Leave it out for a part without a Zynq processing system.
vivado:
  processing_system: zynq_ultrascale
  board_part: "*:zcu104:part0:*"
