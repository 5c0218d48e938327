# Each library is the system's where there is one, else a pinned release.
include(FetchContent)

# Where each library lies, for the wheel to find its licence.
set(winze_library_folders)

macro(winze_find_or_fetch name url)
  find_package(${name} QUIET CONFIG)
  if(NOT ${name}_FOUND)
    message(STATUS "${name} is not installed; fetching ${url}")
    FetchContent_Declare(${name} URL ${url} ${ARGN})
    FetchContent_MakeAvailable(${name})
    FetchContent_GetProperties(${name} SOURCE_DIR ${name}_DIR)
  endif()
  list(APPEND winze_library_folders ${name} ${${name}_DIR})
endmacro()

# For a library that is only headers, whose own build is not needed.
macro(winze_find_or_fetch_headers name target include_folder url)
  winze_find_or_fetch(${name} ${url} SOURCE_SUBDIR no-build)
  if(NOT TARGET ${target})
    add_library(${target} INTERFACE IMPORTED)
    target_include_directories(${target} INTERFACE ${${name}_DIR}/${include_folder})
  endif()
endmacro()

# These reach fetched libraries only.
set(CMAKE_POLICY_DEFAULT_CMP0077 NEW)
set(BENCHMARK_ENABLE_INSTALL OFF)
set(BENCHMARK_ENABLE_TESTING OFF)
set(FMT_INSTALL ON)
set(HWY_ENABLE_CONTRIB OFF CACHE BOOL "")
set(HWY_ENABLE_EXAMPLES OFF CACHE BOOL "")
set(HWY_ENABLE_TESTS OFF CACHE BOOL "")
set(INSTALL_GTEST OFF)
set(TBB_STRICT OFF)
set(TBB_TEST OFF)

winze_find_or_fetch(fmt https://github.com/fmtlib/fmt/archive/refs/tags/10.2.1.tar.gz)
winze_find_or_fetch(hwy https://github.com/google/highway/archive/refs/tags/1.2.0.tar.gz)
winze_find_or_fetch(simdjson https://github.com/simdjson/simdjson/archive/refs/tags/v3.10.1.tar.gz)
winze_find_or_fetch(TBB https://github.com/uxlfoundation/oneTBB/archive/refs/tags/v2022.1.0.tar.gz)
winze_find_or_fetch_headers(Boost Boost::headers include
                            https://github.com/boostorg/math/archive/refs/tags/boost-1.86.0.tar.gz)
winze_find_or_fetch_headers(CLI11 CLI11::CLI11 include
                            https://github.com/CLIUtils/CLI11/archive/refs/tags/v2.1.2.tar.gz)
winze_find_or_fetch_headers(Eigen3 Eigen3::Eigen .
                            https://gitlab.com/libeigen/eigen/-/archive/3.4.0/eigen-3.4.0.tar.gz)

if(NOT Boost_FOUND)
  target_compile_definitions(Boost::headers INTERFACE BOOST_MATH_STANDALONE)
endif()
if(NOT TARGET hwy::hwy)
  add_library(hwy::hwy ALIAS hwy)
endif()

