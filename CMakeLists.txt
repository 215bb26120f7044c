cmake_minimum_required(VERSION 3.25)
include(cmake/missing_packages.cmake)
project(nngen-cpp VERSION 0.1.0 LANGUAGES C CXX)

set(CMAKE_C_STANDARD 99)
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release)
endif()
set(CMAKE_CXX_FLAGS_RELEASE "-O2")
add_compile_options(-Wall -Wextra -Wno-sign-compare -Wno-missing-field-initializers)

option(NNGEN_TESTS "Build the tests" ON)
option(NNGEN_PYTHON_PACKAGE "Build the Python package, in python/ of the build folder" ${NNGEN_TESTS})
option(NNGEN_BY_FOLDER "Compile each folder apart: slower from cold, quicker after a small change" OFF)
option(NNGEN_SANITIZE "Build with AddressSanitizer, UndefinedBehaviorSanitizer and the fuzzer; needs Clang" OFF)
option(NNGEN_WERROR "Treat compiler warnings as errors" OFF)
# The tests need NumPy, pytest and tests/python/requirements.txt; scripts/test.sh gives one that has them.
set(NNGEN_PYTHON /usr/bin/python3 CACHE FILEPATH "The Python that the package is for, and that runs tests/python")
if(NNGEN_WERROR)
  add_compile_options(-Werror)
endif()
if(NNGEN_SANITIZE)
  # Optimising the checks takes longer than running them.
  set(CMAKE_CXX_FLAGS_RELEASE "-O0 -g1")
  add_compile_options(-fsanitize=address,undefined,fuzzer-no-link -fno-sanitize-recover=all -D_GLIBCXX_ASSERTIONS
    -fno-sanitize-coverage=stack-depth)
  add_link_options(-fsanitize=address,undefined -fuse-ld=lld-14)
endif()

# The libraries' headers and templates take most of the compiler's time, and a unit pays for them once.
function(compile_in_large_units target)
  set_target_properties(${target} PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 52)
  if(NOT NNGEN_BY_FOLDER)
    return()
  endif()
  set_target_properties(${target} PROPERTIES UNITY_BUILD_MODE GROUP)
  get_target_property(files ${target} SOURCES)
  list(FILTER files INCLUDE REGEX "\\.cpp$")
  foreach(file IN LISTS files)
    cmake_path(RELATIVE_PATH file BASE_DIRECTORY ${PROJECT_SOURCE_DIR} OUTPUT_VARIABLE path)
    cmake_path(GET path PARENT_PATH folder)
    string(MAKE_C_IDENTIFIER "in_${folder}" group)
    set_source_files_properties(${file} PROPERTIES UNITY_GROUP ${group})
  endforeach()
endfunction()

find_program(CCACHE ccache)
if(CCACHE)
  # With relative paths, pip's build folder and its clone of the project share the objects of build/.
  set(CMAKE_CXX_COMPILER_LAUNCHER env CCACHE_BASEDIR=${PROJECT_SOURCE_DIR} ${CCACHE})
endif()

find_library(STATIC_OPENBLAS libopenblas.a REQUIRED)  # A private copy, whose thread count is ours to set.
find_package(Boost REQUIRED)
find_package(CLI11 REQUIRED)
find_package(fmt REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(Protobuf REQUIRED)
find_package(ONNX REQUIRED)
find_package(OpenSSL REQUIRED)
find_package(pugixml REQUIRED)
find_package(Threads REQUIRED)
find_package(yaml-cpp REQUIRED)
find_library(MAGICK GraphicsMagick REQUIRED)
find_path(MAGICK_HEADERS magick/api.h PATH_SUFFIXES GraphicsMagick REQUIRED)
find_library(FLATBUFFERS flatbuffers REQUIRED)
find_library(MINIZIP minizip REQUIRED)
find_program(FLATC flatc REQUIRED)

include(cmake/embed.cmake)
embed_folders(${CMAKE_BINARY_DIR}/embedded_files.cpp boards templates runtime sim/shim)
include(cmake/verilog_facts.cmake)

set(tflite_schema ${PROJECT_SOURCE_DIR}/src/import/tflite/format.fbs)
set(tflite_header ${CMAKE_BINARY_DIR}/tflite/format_generated.h)
add_custom_command(OUTPUT ${tflite_header} DEPENDS ${tflite_schema}
  COMMAND ${FLATC} --cpp --scoped-enums -o ${CMAKE_BINARY_DIR}/tflite ${tflite_schema})

file(GLOB_RECURSE sources CONFIGURE_DEPENDS src/*.cpp gen/*.cpp)
file(GLOB harness CONFIGURE_DEPENDS sim/*.cpp runtime/c/nngen.c)
list(FILTER sources EXCLUDE REGEX "/src/cli/")
add_library(nngen STATIC ${sources} ${harness} ${CMAKE_BINARY_DIR}/embedded_files.cpp ${tflite_header})
compile_in_large_units(nngen)
set_target_properties(nngen PROPERTIES POSITION_INDEPENDENT_CODE ON)
target_compile_options(nngen PRIVATE -fno-semantic-interposition)
# GraphicsMagick's header takes many short global names.
set_source_files_properties(src/io/image_file.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON
  COMPILE_OPTIONS "-isystem${MAGICK_HEADERS}")
target_include_directories(nngen PUBLIC include src .)
target_include_directories(nngen SYSTEM PUBLIC ${CMAKE_BINARY_DIR}/tflite ${CMAKE_BINARY_DIR}/facts)
target_compile_definitions(nngen PRIVATE NNGEN_VERSION="${PROJECT_VERSION}")
target_link_libraries(nngen PUBLIC ${STATIC_OPENBLAS} Boost::headers fmt::fmt nlohmann_json::nlohmann_json
  onnx_proto OpenSSL::Crypto pugixml::pugixml Threads::Threads yaml-cpp ${FLATBUFFERS} ${MAGICK} ${MINIZIP}
  ${CMAKE_DL_LIBS})

add_custom_target(layers COMMAND ${CMAKE_COMMAND} -DROOT=${PROJECT_SOURCE_DIR} -P ${PROJECT_SOURCE_DIR}/cmake/layers.cmake
  COMMENT "Checking the layers")

file(GLOB command_line CONFIGURE_DEPENDS src/cli/*.cpp)
add_executable(nngen-cpp ${command_line})
compile_in_large_units(nngen-cpp)
target_compile_options(nngen-cpp PRIVATE -O0)  # It only parses arguments, and CLI11 is slow to optimise.
set_source_files_properties(src/cli/large_blocks.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON COMPILE_OPTIONS -O2)
target_link_libraries(nngen-cpp PRIVATE nngen CLI11::CLI11)
add_dependencies(nngen layers)

if(NNGEN_PYTHON_PACKAGE AND NOT NNGEN_SANITIZE)
  add_subdirectory(python)
endif()
if(NOT SKBUILD)
  include(cmake/package.cmake)
endif()

if(NNGEN_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
