# Stand-ins for the Vivado commands of build.tcl. They print what they are told to do, and refuse a name that
# does not exist, a connection that runs the wrong way, and an input or bus that is left open.
#
#   tclsh vivado_stand_in.tcl SETUP SCRIPT
#
# SETUP may change any of these variables.
set boards {em.avnet.com:ultra96v2:part0:1.0 avnet.com:ultra96v2:part0:1.2 xilinx.com:kv260_som:part0:1.4
  xilinx.com:zcu104:part0:1.1 tul.com.tw:pynq-z2:part0:1.0}
set pll_mhz 1500.0
set fixed_dividers 0
set clock_error 1
set generated gen
array set run {PROGRESS 100% STATS.WNS 0.102 STATS.WHS 0.010 STATS.TPWS 0.000}
set failing_paths {}

# For each setting that adds pins ("always" needs none): each pin's name and kind.
set catalogue(xilinx.com:ip:zynq_ultra_ps_e:3.5) {
  always {Data space}
  PSU__FPGA_PL0_ENABLE {pl_clk0 out}
  PSU__USE__FABRIC__RST {pl_resetn0 out}
  PSU__USE__IRQ0 {pl_ps_irq0 in}
  PSU__USE__M_AXI_GP0 {M_AXI_HPM0_FPD master maxihpm0_fpd_aclk in}
  PSU__USE__M_AXI_GP1 {M_AXI_HPM1_FPD master maxihpm1_fpd_aclk in}
  PSU__USE__S_AXI_GP2 {S_AXI_HP0_FPD slave saxihp0_fpd_aclk in SAXIGP2/HP0_DDR_LOW segment}
  PSU__USE__S_AXI_GP5 {S_AXI_HP3_FPD slave saxihp3_fpd_aclk in SAXIGP5/HP3_DDR_LOW segment}
}
set catalogue(xilinx.com:ip:processing_system7:5.5) {
  always {Data space}
  PCW_EN_CLK0_PORT {FCLK_CLK0 out}
  PCW_EN_RST0_PORT {FCLK_RESET0_N out}
  PCW_IRQ_F2P_INTR {IRQ_F2P in}
  PCW_USE_M_AXI_GP0 {M_AXI_GP0 master M_AXI_GP0_ACLK in}
  PCW_USE_S_AXI_HP0 {S_AXI_HP0 slave S_AXI_HP0_ACLK in S_AXI_HP0/HP0_DDR_LOWOCM segment}
}
set catalogue(xilinx.com:ip:proc_sys_reset:5.0) {
  always {slowest_sync_clk in ext_reset_in in dcm_locked in peripheral_aresetn out interconnect_aresetn out}
}
set catalogue(xilinx.com:ip:smartconnect:1.0) {always {aclk in aresetn in S00_AXI slave M00_AXI master}}

# The settings of a processing system's clock: actual, first and second divider, override, request.
set clock_settings(zynq_ultra_ps_e) {PSU__CRL_APB__PL0_REF_CTRL__ACT_FREQMHZ PSU__CRL_APB__PL0_REF_CTRL__DIVISOR0
  PSU__CRL_APB__PL0_REF_CTRL__DIVISOR1 PSU__OVERRIDE__BASIC_CLOCK PSU__CRL_APB__PL0_REF_CTRL__FREQMHZ}
set clock_settings(processing_system7) {PCW_ACT_FPGA0_PERIPHERAL_FREQMHZ PCW_FCLK0_PERIPHERAL_DIVISOR0
  PCW_FCLK0_PERIPHERAL_DIVISOR1 PCW_OVERRIDE_BASIC_CLOCK PCW_FPGA0_PERIPHERAL_FREQMHZ}

source [file join [file dirname [info script]] vivado_files.tcl]

namespace eval vivado {
  set property(board_connections) {}

  proc option {arguments flag} {
    if {$flag ni $arguments} {error "$flag is missing"}
    lindex $arguments [lsearch -exact $arguments $flag]+1
  }

  proc pins {cell} {
    dict for {switch group} $::catalogue($::vivado::cells($cell)) {
      if {![info exists ::vivado::config($cell,$switch)] || !$::vivado::config($cell,$switch)} continue
      foreach {pin kind} $group {lappend found $cell/$pin $kind}
    }
    return $found
  }

  proc find {path args} {
    foreach {pin kind} [pins [lindex [split $path /] 0]] {
      if {$pin eq $path && $kind in $args} {return $path}
    }
    error "there is no [join $args " or "] called $path"
  }

  proc use {path} {
    if {[info exists ::vivado::used($path)]} {error "$path is connected twice"}
    set ::vivado::used($path) 1
  }

  # Fixed dividers ignore the request. Otherwise the nearest frequency is taken, even if it is higher.
  proc clock_mhz {} {
    variable config
    lassign $::vivado::clock actual first second override request
    if {!$config($override)} {return [expr {$::pll_mhz / round($::pll_mhz / $config($request))}]}
    if {$config($first) > 63 || $config($second) > 63} {error "a divider has six bits"}
    expr {$::pll_mhz / $config($first) / $config($second)}
  }
}

foreach command {save_bd_design open_run wait_on_run current_project current_fileset} {proc $command args {}}
foreach command {get_files get_runs} {proc $command {name} {return $name}}

proc create_project {force name folder args} {
  puts "part [vivado::option $args -part]"
  file delete -force $folder
  set vivado::project [file join $folder $name]
}
proc add_files args {
  set file [lindex $args end 0]
  if {[string match *.v $file]} {vivado::read_module $file}
  if {$file ne ""} {puts "file [file tail $file] of [file size $file] bytes"}
  return $file
}
proc get_board_parts args {lsearch -all -inline $::boards [lindex $args end]}
proc update_ip_catalog {} {
  vivado::read_component [file join [lindex $vivado::property(ip_repo_paths) 0] component.xml]
}
proc get_ipdefs args {array names ::catalogue [lindex $args end]}
proc create_bd_design {name} {set vivado::system $name}
proc create_bd_cell args {
  set cell [lindex $args end]
  if {[info exists vivado::cells($cell)]} {error "the cell $cell exists"}
  set vivado::cells($cell) [expr {
    "-reference" in $args ? "xilinx.com:module_ref:[vivado::option $args -reference]:1.0" : [vivado::option $args -vlnv]
  }]
  set vivado::config($cell,always) 1
}
proc apply_bd_automation args {
  set cell [lindex $args end]
  set kind [lindex [split $vivado::cells($cell) :] 2]
  if {[vivado::option $args -rule] ne "xilinx.com:bd_rule:$kind"} {error "the rule is for another IP"}
  if {![dict get [vivado::option $args -config] apply_board_preset]} {error "the preset is not applied"}
  puts "preset $vivado::property(board_part) with {$vivado::property(board_connections)}"
  set vivado::config($cell,PSU__USE__M_AXI_GP1) 1
  foreach key $::clock_settings($kind) value [list [format %.6f [expr {$::pll_mhz / 14}]] 7 2 $::fixed_dividers 100] {
    set vivado::config($cell,$key) $value
    lappend vivado::clock $cell,$key
  }
}

proc set_property {key value object} {
  if {$key eq "CONFIG.FREQ_HZ"} {set vivado::frequency($object) $value}
  if {$key ne "-dict"} {
    puts "property $key $value"
    return [set vivado::property($key) $value]
  }
  dict for {name setting} $value {
    if {![regexp {^CONFIG\.(\w+)$} $name -> name]} {error "$name is no setting"}
    puts "set $object $name $setting"
    set vivado::config($object,$name) $setting
  }
}
proc get_property {key object} {
  if {$object eq "impl_1"} {return $::run($key)}
  if {$key in {SLACK REQUIREMENT}} {return [dict get $object $key]}
  if {[info exists vivado::frequency($object)]} {return $vivado::frequency($object)}
  if {$key eq "CONFIG.FREQ_HZ"} {return [expr {round([vivado::clock_mhz] * $::clock_error * 1e6)}]}
  return $vivado::config($object,[string range $key 7 end])
}

proc get_bd_cells {cell} {expr {[info exists vivado::cells($cell)] ? $cell : [error "there is no cell $cell"]}}
proc get_bd_pins {path} {vivado::find $path in out}
proc get_bd_intf_pins {path} {vivado::find $path master slave}
proc get_bd_addr_spaces {path} {vivado::find $path space}
proc get_bd_addr_segs {path} {vivado::find $path segment}
proc connect_bd_net {source sink} {
  vivado::use [vivado::find $sink in]
  lappend vivado::peers($source) $sink
  lappend vivado::peers($sink) $source
  puts "net [vivado::find $source out] $sink"
}
proc connect_bd_intf_net {master slave} {
  vivado::use [vivado::find $master master]
  vivado::use [vivado::find $slave slave]
  set vivado::peers($master) $slave
  set vivado::peers($slave) $master
  puts "bus $master $slave"
}
proc assign_bd_address args {
  vivado::use [lindex $args end]
  set vivado::addresses([vivado::option $args -target_address_space]) $args
  puts "address [join $args]"
}
proc validate_bd_design {} {
  foreach cell [array names vivado::cells] {
    foreach {pin kind} [vivado::pins $cell] {
      if {[file tail $pin] eq "dcm_locked" && ![info exists vivado::cells(clocks)]} continue
      if {$kind ni {out space} && ![info exists vivado::used($pin)]} {error "$pin is left open"}
    }
  }
  set vivado::is_valid 1
}

proc make_wrapper args {
  if {!$vivado::is_valid || [vivado::option $args -files] ne "$vivado::system.bd"} {error "no such block design"}
}
proc launch_runs {run args} {
  if {[vivado::option $args -to_step] ne "write_bitstream"} return
  set handoff [vivado::handoff]
  vivado::write $vivado::project.runs/$run/$vivado::property(top).bit [vivado::bitstream $handoff]
  vivado::write $vivado::project.$::generated/sources_1/bd/$vivado::system/hw_handoff/$vivado::system.hwh $handoff
}
proc get_timing_paths args {return $::failing_paths}
proc report_timing args {return "the worst [vivado::option $args -delay_type] paths"}
proc write_hw_platform args {vivado::write [lindex $args end] ""}

source [lindex $argv 0]
source [lindex $argv 1]
