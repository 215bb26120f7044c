# The files of vivado_stand_in.tcl: the component.xml that it reads, and the .hwh and .bit that it writes.
namespace eval vivado {
  proc write {path bytes} {
    file mkdir [file dirname $path]
    set file [open $path wb]
    puts -nonewline $file $bytes
    close $file
  }

  # The contents of each IP-XACT element with this tag.
  proc elements {xml tag} {
    lmap piece [lrange [split [string map [list </spirit:$tag> \1] $xml] \1] 0 end-1] {
      regsub "^.*<spirit:$tag\( \[^>\]*\)?>" $piece ""
    }
  }

  proc first {xml args} {
    foreach tag $args {set xml [lindex [elements $xml $tag] 0]}
    return $xml
  }

  # Adds an IP to the catalogue.
  proc read_component {path} {
    set file [open $path]
    set xml [read $file]
    close $file
    foreach port [elements $xml port] {set direction([first $port name]) [first $port direction]}
    foreach bus [elements $xml busInterface] {
      if {[string match *\"aximm\"* $bus]} {
        lappend pins [first $bus name] [expr {[string match *<spirit:master* $bus] ? "master" : "slave"}]
      } else {
        set port [first $bus physicalPort name]
        lappend pins $port $direction($port)
      }
    }
    foreach space [elements $xml addressSpace] {lappend pins [first $space name] space}
    lappend pins [first $xml memoryMap name]/[first $xml addressBlock name] segment
    set ::catalogue([join [lmap tag {vendor library name version} {first $xml $tag}] :]) [list always $pins]
  }

  # Adds a Verilog module to the catalogue.
  proc read_module {path} {
    set file [open $path]
    set text [read $file]
    close $file
    regexp {module (\w+)} $text -> name
    foreach {_ direction port} [regexp -all -inline {(in|out)put wire (\w+)} $text] {lappend pins $port $direction}
    set ::catalogue(xilinx.com:module_ref:$name:1.0) [list always $pins]
  }

  proc element {tag attributes {children {}}} {
    return "<$tag[join [lmap {key value} $attributes {format { %s="%s"} $key $value}] {}]>[join $children {}]</$tag>\n"
  }

  # What the script set, and what Vivado derives from that for a processing system.
  proc parameters {cell} {
    variable config
    set values {}
    foreach key [array names config $cell,P*] {dict set values [lindex [split $key ,] 1] $config($key)}
    lassign $::vivado::clock actual first second override
    if {![string match $cell,* $first]} {return $values}
    if {!$config($override)} {
      set chosen [::dividers $::pll_mhz [expr {[clock_mhz] * 1.000001}]]
      foreach key [list $first $second] value $chosen {dict set values [lindex [split $key ,] 1] $value}
    }
    if {[dict exists $values PCW_EN_CLK0_PORT]} {
      dict set values PCW_FPGA_FCLK0_ENABLE [dict get $values PCW_EN_CLK0_PORT]
      set idle {PCW_FPGA_FCLK%d_ENABLE 0 PCW_FCLK%d_PERIPHERAL_DIVISOR0 1 PCW_FCLK%d_PERIPHERAL_DIVISOR1 1}
    } else {
      foreach port {MAXIGP0 SAXIGP2 SAXIGP5} {
        if {![dict exists $values PSU__${port}__DATA_WIDTH]} continue
        dict set values C_${port}_DATA_WIDTH [dict get $values PSU__${port}__DATA_WIDTH]
      }
      set idle {PSU__FPGA_PL%d_ENABLE 0 PSU__CRL_APB__PL%d_REF_CTRL__DIVISOR0 4 PSU__CRL_APB__PL%d_REF_CTRL__DIVISOR1 1}
    }
    foreach clock {1 2 3} {dict for {key value} $idle {dict set values [format $key $clock] $value}}
    return $values
  }

  # An address that was assigned, under the master whose bus leads to its cell.
  proc memory_range {cell assignment} {
    variable peers
    set segment [split [lindex $assignment end] /]
    set is_registers [expr {"-offset" in $assignment}]
    set base [expr {$is_registers ? [option $assignment -offset] : 0}]
    set bytes [expr {$is_registers ? [option $assignment -range] : 1 << 31}]
    foreach {master kind} [pins $cell] {
      if {$kind ne "master"} continue
      set slave $peers($master)
      while {[file tail $slave] eq "S00_AXI"} {set slave $peers([file dirname $slave]/M00_AXI)}
      if {[file dirname $slave] ne [lindex $segment 0]} continue
      return [element MEMRANGE [list ADDRESSBLOCK [lindex $segment end] INSTANCE [lindex $segment 0] \
        BASEVALUE [format 0x%08X $base] HIGHVALUE [format 0x%08X [expr {$base + $bytes - 1}]] \
        MEMTYPE [expr {$is_registers ? "REGISTER" : "MEMORY"}] \
        MASTERBUSINTERFACE [file tail $master] SLAVEBUSINTERFACE [file tail $slave]]]
    }
    error "no bus leads from $cell to [lindex $segment 0]"
  }

  proc module {cell} {
    variable peers
    lassign {} ports buses ranges
    foreach {pin kind} [pins $cell] {
      if {$kind in {in out}} {
        set connections [lmap peer [expr {[info exists peers($pin)] ? $peers($pin) : {}}] {
          element CONNECTION [list INSTANCE [file dirname $peer] PORT [file tail $peer]]
        }]
        lappend ports [element PORT [list NAME [file tail $pin] DIR [string toupper [string index $kind 0]]] \
          [list [element CONNECTIONS {} $connections]]]
      } elseif {$kind in {master slave}} {
        lappend buses [element BUSINTERFACE [list NAME [file tail $pin] TYPE [string toupper $kind] \
          BUSNAME [string map {/ _} [expr {$kind eq "master" ? $pin : $peers($pin)}]] \
          VLNV xilinx.com:interface:aximm:1.0]]
      } elseif {$kind eq "space" && [info exists ::vivado::addresses($pin)]} {
        lappend ranges [memory_range $cell $::vivado::addresses($pin)]
      }
    }
    set settings [lmap {name value} [parameters $cell] {element PARAMETER [list NAME $name VALUE $value]}]
    set vlnv $::vivado::cells($cell)
    element MODULE [list FULLNAME /$cell INSTANCE $cell MODTYPE [lindex [split $vlnv :] 2] VLNV $vlnv] [list \
      [element PARAMETERS {} $settings] [element PORTS {} $ports] [element BUSINTERFACES {} $buses] \
      [element MEMORYMAP {} $ranges]]
  }

  # The .hwh of the block design. Buses are listed without their single wires.
  proc handoff {} {
    element EDKSYSTEM {EDWVERSION 1.2} [list [element SYSTEMINFO [list NAME $::vivado::system]] \
      [element EXTERNALPORTS {}] [element EXTERNALINTERFACES {}] \
      [element MODULES {} [lmap cell [lsort [array names ::vivado::cells]] {module $cell}]]]
  }

  # A .bit file's header, and one word that differs with the design.
  proc bitstream {handoff} {
    set design "$::vivado::property(top);UserID=0XFFFFFFFF\0"
    binary format Sx9SaSa*aII 9 1 a [string length $design] $design e 4 [zlib crc32 $handoff]
  }
}
