cmake_minimum_required(VERSION 3.24)
project(winze VERSION 0.1.0 LANGUAGES CXX)

option(WINZE_TESTS "Build the C++ tests" OFF)
option(WINZE_PYTHON "Build the Python module" OFF)
option(WINZE_BENCHMARKS "Build the C++ benchmarks" OFF)
option(WINZE_SANITIZE "Build with AddressSanitizer and UBSan; any finding is fatal" OFF)

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_CXX_FLAGS_RELEASE "-O2 -DNDEBUG")
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

include(cmake/libraries.cmake)
include(cmake/arrow.cmake)

set(CMAKE_CXX_VISIBILITY_PRESET hidden)
# Fused multiply-adds would make results depend on the processor.
add_compile_options(-ffp-contract=off -fno-math-errno)
# GCC 12 warns falsely about std::variant and std::string in the last two ways.
add_compile_options(-Wall -Wextra -Wno-missing-field-initializers -Wno-unknown-warning-option
                    -Wno-maybe-uninitialized -Wno-restrict)
if(WINZE_SANITIZE)
  # Unoptimised code compiles several times faster, and the tests are small.
  set(CMAKE_CXX_FLAGS_RELEASE "-O0 -g1 -D_GLIBCXX_ASSERTIONS")
  add_compile_options(-fsanitize=address,undefined,float-cast-overflow -fno-sanitize-recover=all)
  add_link_options(-fsanitize=address,undefined)
endif()

file(GLOB_RECURSE engine_sources CONFIGURE_DEPENDS src/winze/*.cpp)
list(FILTER engine_sources EXCLUDE REGEX "/src/winze/io/")
add_library(winze STATIC ${engine_sources})
add_library(winze::winze ALIAS winze)
target_compile_features(winze PUBLIC cxx_std_20)
target_include_directories(winze PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/src>)
target_link_libraries(winze PUBLIC fmt::fmt
                            PRIVATE hwy::hwy TBB::tbb simdjson::simdjson
                                    "$<BUILD_INTERFACE:Eigen3::Eigen;Boost::headers>")

file(GLOB io_sources CONFIGURE_DEPENDS src/winze/io/*.cpp)
add_library(winze_io STATIC ${io_sources})
add_library(winze::io ALIAS winze_io)
set_target_properties(winze_io PROPERTIES EXPORT_NAME io)
target_link_libraries(winze_io PUBLIC winze PRIVATE Parquet::parquet_shared Arrow::arrow_shared)

file(GLOB cli_sources CONFIGURE_DEPENDS cli/*.cpp)
add_executable(winze_cli ${cli_sources})
set_target_properties(winze_cli PROPERTIES OUTPUT_NAME winze)
target_link_libraries(winze_cli PRIVATE winze::io CLI11::CLI11)
# Parsing a command line takes no time, and optimising CLI11 takes long.
set_source_files_properties(cli/command_line.cpp PROPERTIES COMPILE_OPTIONS -O0
                            COMPILE_DEFINITIONS WINZE_VERSION="${PROJECT_VERSION}")

if(WINZE_BENCHMARKS)
  winze_find_or_fetch(benchmark https://github.com/google/benchmark/archive/refs/tags/v1.9.1.tar.gz)
  file(GLOB benchmark_sources CONFIGURE_DEPENDS benchmarks/*.cpp)
  foreach(source IN LISTS benchmark_sources)
    cmake_path(GET source STEM name)
    add_executable(${name} ${source})
    target_link_libraries(${name} PRIVATE winze hwy::hwy benchmark::benchmark_main)
  endforeach()
endif()

if(WINZE_TESTS)
  enable_testing()
  add_subdirectory(tests/cpp)
endif()

if(WINZE_PYTHON)
  add_subdirectory(python)
endif()

if(SKBUILD)
  include(cmake/install_wheel.cmake)
else()
  include(cmake/install_package.cmake)
endif()
