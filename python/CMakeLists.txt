if(NOT SKBUILD)
  set(Python_EXECUTABLE ${NNGEN_PYTHON})
endif()
find_package(Python 3.10 REQUIRED COMPONENTS Interpreter Development.Module)
find_package(pybind11 CONFIG REQUIRED)

set(package ${CMAKE_CURRENT_BINARY_DIR}/nngen_cpp)
file(GLOB binding CONFIGURE_DEPENDS binding/*.cpp)
Python_add_library(python_package MODULE WITH_SOABI ${binding})
set_target_properties(python_package PROPERTIES OUTPUT_NAME _native LIBRARY_OUTPUT_DIRECTORY ${package}
  CXX_VISIBILITY_PRESET hidden UNITY_BUILD ON)
target_compile_options(python_package PRIVATE -O0)  # It only passes values on, and pybind11 is slow to optimise.
target_link_libraries(python_package PRIVATE nngen pybind11::headers)
# NumPy and PyTorch bring an OpenBLAS of their own, which must not meet ours.
target_link_options(python_package PRIVATE LINKER:--exclude-libs,ALL)
add_dependencies(python_package nngen-cpp)

if(SKBUILD)
  install(TARGETS python_package DESTINATION nngen_cpp)
  install(TARGETS nngen-cpp DESTINATION nngen_cpp/bin)
  return()
endif()

# Links make this folder importable, and an edit of the Python needs no build.
file(MAKE_DIRECTORY ${package}/bin)
file(GLOB entries CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/nngen_cpp nngen_cpp/*)
list(REMOVE_ITEM entries __pycache__)
foreach(entry IN LISTS entries)
  file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/nngen_cpp/${entry} ${package}/${entry} SYMBOLIC)
endforeach()
file(CREATE_LINK ${PROJECT_BINARY_DIR}/nngen-cpp ${package}/bin/nngen-cpp SYMBOLIC)
file(CREATE_LINK ${PROJECT_SOURCE_DIR}/runtime/python/nngen_pynq ${CMAKE_CURRENT_BINARY_DIR}/nngen_pynq SYMBOLIC)
