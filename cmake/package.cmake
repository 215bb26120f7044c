# The executable holds its templates and boards, so it is all that must be installed.
include(GNUInstallDirs)
install(TARGETS nngen-cpp)
install(FILES README.md LICENSE TYPE DOC)
install(DIRECTORY docs examples TYPE DOC PATTERN __pycache__ EXCLUDE)

set(CPACK_GENERATOR DEB)
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_CONTACT "The nngen-cpp project")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "Turns a neural network into an FPGA accelerator")
set(CPACK_DEBIAN_PACKAGE_DESCRIPTION
  "Compiles an ONNX, TFLite or Darknet model into Verilog with drivers,\nand co-simulates it against a reference.")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION electronics)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# `sim` compiles Verilator's C++, with zlib for FST waveforms; only `synth` needs Yosys.
set(CPACK_DEBIAN_PACKAGE_DEPENDS "verilator (>= 5), g++, zlib1g-dev")
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS yosys)
include(CPack)
