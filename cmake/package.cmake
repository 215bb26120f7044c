include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

# For other programs. Being shared, it asks them to find none of its own dependencies.
add_library(nngen_shared SHARED ${PROJECT_SOURCE_DIR}/include/nngen/nngen.h)
set_target_properties(nngen_shared PROPERTIES OUTPUT_NAME nngen-cpp EXPORT_NAME nngen LINKER_LANGUAGE CXX
  VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})
target_link_libraries(nngen_shared PRIVATE "$<LINK_LIBRARY:WHOLE_ARCHIVE,nngen>")
target_link_options(nngen_shared PRIVATE LINKER:--exclude-libs,libopenblas.a)
target_compile_features(nngen_shared PUBLIC cxx_std_20)

# The executable and the library hold their templates and boards, so those need no place of their own.
install(TARGETS nngen-cpp)
install(TARGETS nngen_shared EXPORT package INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(DIRECTORY include/nngen TYPE INCLUDE)
set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/nngen-cpp)
install(EXPORT package NAMESPACE nngen-cpp:: FILE nngen-cpp-config.cmake DESTINATION ${package_folder})
write_basic_package_version_file(nngen-cpp-config-version.cmake COMPATIBILITY SameMajorVersion)
install(FILES ${PROJECT_BINARY_DIR}/nngen-cpp-config-version.cmake DESTINATION ${package_folder})
install(FILES README.md LICENSE TYPE DOC)
install(DIRECTORY docs examples TYPE DOC PATTERN __pycache__ EXCLUDE)
# The detection example takes its decoders from here.
install(DIRECTORY runtime/python DESTINATION ${CMAKE_INSTALL_DOCDIR}/runtime PATTERN __pycache__ EXCLUDE)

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
