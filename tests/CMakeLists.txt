find_package(GTest REQUIRED)
include(GoogleTest)

# One executable a folder: a change relinks little.
file(GLOB support CONFIGURE_DEPENDS support/*.cpp)
add_library(test_support STATIC ${support})
compile_by_folder(test_support)
target_link_libraries(test_support PUBLIC nngen GTest::gmock)
target_compile_definitions(test_support PUBLIC NNGEN_SOURCE_DIR="${PROJECT_SOURCE_DIR}")

file(GLOB entries CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *)
foreach(folder IN LISTS entries)
  file(GLOB tests CONFIGURE_DEPENDS ${folder}/*_test.cpp)
  if(tests)
    file(GLOB files CONFIGURE_DEPENDS ${folder}/*.cpp)
    add_executable(${folder}_tests ${files})
    compile_by_folder(${folder}_tests)
    target_link_libraries(${folder}_tests PRIVATE test_support GTest::gmock_main)
    gtest_discover_tests(${folder}_tests DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60)
  endif()
endforeach()

# It needs NumPy, pytest and python/requirements.txt; scripts/test.sh gives one that has them.
set(NNGEN_PYTHON /usr/bin/python3 CACHE FILEPATH "The Python that runs tests/python")
add_executable(python_bridge python/bridge.cpp)
target_link_libraries(python_bridge PRIVATE nngen)
file(GLOB python_tests CONFIGURE_DEPENDS python/*_test.py)
foreach(file IN LISTS python_tests)
  cmake_path(GET file STEM name)
  add_test(NAME python.${name} COMMAND ${NNGEN_PYTHON} -B -m pytest -q -p no:cacheprovider ${file})
  set_tests_properties(python.${name} PROPERTIES
    ENVIRONMENT "NNGEN_TOOL=$<TARGET_FILE:nngen-cpp>;NNGEN_BRIDGE=$<TARGET_FILE:python_bridge>")
endforeach()
