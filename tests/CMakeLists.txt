find_package(GTest REQUIRED)
include(GoogleTest)

# One executable a folder: a change relinks little.
file(GLOB support CONFIGURE_DEPENDS support/*.cpp)
add_library(test_support STATIC ${support})
target_link_libraries(test_support PUBLIC nngen GTest::gmock)
target_compile_definitions(test_support PUBLIC NNGEN_SOURCE_DIR="${PROJECT_SOURCE_DIR}")

file(GLOB entries CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *)
foreach(folder IN LISTS entries)
  file(GLOB tests CONFIGURE_DEPENDS ${folder}/*_test.cpp)
  if(tests)
    file(GLOB files CONFIGURE_DEPENDS ${folder}/*.cpp)
    add_executable(${folder}_tests ${files})
    target_link_libraries(${folder}_tests PRIVATE test_support GTest::gmock_main)
    gtest_discover_tests(${folder}_tests DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60)
  endif()
endforeach()
