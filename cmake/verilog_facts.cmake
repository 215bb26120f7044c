# Writes facts/verilog_facts.h in the current build folder: the macros that the Verilog shares with the compiler, as C++.
# A script too, for the linter. The headers are embedded files, so a change to one runs this again.
set(facts "#pragma once\n")
foreach(topic commands dsp_kinds latencies limits)
  set(header ${CMAKE_CURRENT_LIST_DIR}/../templates/verilog/include/nngen_${topic}.vh)
  file(READ ${header} text)
  string(REGEX REPLACE " *//[^\n]*" "" text "${text}")  # A new comment then rebuilds nothing.
  string(REPLACE "`define" "#define" text "${text}")
  string(REPLACE "`" "" text "${text}")
  string(APPEND facts "${text}")
endforeach()
file(CONFIGURE OUTPUT facts/verilog_facts.h CONTENT "${facts}" @ONLY)
