find_package(GTest REQUIRED)
include(GoogleTest)

file(GLOB support CONFIGURE_DEPENDS support/*.cpp)
add_library(test_support STATIC ${support})
compile_in_large_units(test_support)
target_link_libraries(test_support PUBLIC nngen GTest::gmock)
target_compile_definitions(test_support PUBLIC NNGEN_SOURCE_DIR="${PROJECT_SOURCE_DIR}")

function(add_test_program name)
  add_executable(${name} ${ARGN})
  compile_in_large_units(${name})
  target_compile_options(${name} PRIVATE -O0)  # The time goes in the library, not in the tests' own code.
  target_link_libraries(${name} PRIVATE test_support GTest::gmock_main)
endfunction()

# system_tests start other programs, such as Verilator; unit_tests need none.
file(GLOB unit_sources CONFIGURE_DEPENDS */*.cpp)
list(FILTER unit_sources EXCLUDE REGEX "/tests/(fuzz|python|support)/[^/]+$")
set(system_sources ${unit_sources})
set(system_pattern "/tests/(cli|conformance|cosim|sim|tools)/[^/]+$")
list(FILTER unit_sources EXCLUDE REGEX ${system_pattern})
list(FILTER system_sources INCLUDE REGEX ${system_pattern})
add_test_program(unit_tests ${unit_sources})
add_test_program(system_tests ${system_sources})
add_dependencies(system_tests nngen-cpp)
target_compile_definitions(system_tests PRIVATE NNGEN_EXECUTABLE="$<TARGET_FILE:nngen-cpp>")

set(discovery DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60)
set(quick_simulators NNGEN_SIM_OPTIMISATION=g)
set(long_simulations "Tilings.ASliceOfAHugeTable*:RandomGraphs.EightLanes*")
gtest_discover_tests(system_tests ${discovery} TEST_FILTER ${long_simulations})
gtest_discover_tests(system_tests ${discovery} TEST_FILTER -${long_simulations}
  PROPERTIES ENVIRONMENT ${quick_simulators})
gtest_discover_tests(unit_tests ${discovery})

if(NNGEN_SANITIZE)
  file(GLOB fuzz_sources CONFIGURE_DEPENDS fuzz/*.cpp)
  add_executable(fuzzer ${fuzz_sources})
  compile_in_large_units(fuzzer)
  target_link_libraries(fuzzer PRIVATE nngen -fsanitize=fuzzer)
endif()

add_executable(python_bridge python/bridge.cpp)
target_link_libraries(python_bridge PRIVATE nngen)
set(python_environment NNGEN_TOOL=$<TARGET_FILE:nngen-cpp> NNGEN_BRIDGE=$<TARGET_FILE:python_bridge>
  NNGEN_PYTHON=${NNGEN_PYTHON} PYTHONPATH=${PROJECT_BINARY_DIR}/python ${quick_simulators})
file(GLOB python_tests CONFIGURE_DEPENDS python/*_test.py)
foreach(file IN LISTS python_tests)
  cmake_path(GET file STEM name)
  add_test(NAME python.${name} COMMAND ${NNGEN_PYTHON} -B -m pytest -q -p no:cacheprovider ${file})
  set_tests_properties(python.${name} PROPERTIES ENVIRONMENT "${python_environment}")
endforeach()
set_tests_properties(python.package_pytorch_test PROPERTIES SKIP_RETURN_CODE 5)  # pytest's, for no tests.
