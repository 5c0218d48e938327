# A project of its own, since libFuzzer needs Clang. Each target compiles only the sources that it exercises.
cmake_minimum_required(VERSION 3.24)
project(winze_fuzz LANGUAGES CXX)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(sanitizers -fsanitize=fuzzer,address,undefined,float-cast-overflow -fno-sanitize-recover=all)
add_compile_options(-O1 -gline-tables-only -ffp-contract=off ${sanitizers})
add_compile_definitions(_GLIBCXX_ASSERTIONS HWY_COMPILE_ONLY_STATIC)
add_link_options(${sanitizers})

find_package(fmt REQUIRED)
find_package(hwy REQUIRED)
find_package(simdjson REQUIRED)
find_package(TBB REQUIRED)
link_libraries(fmt::fmt hwy::hwy TBB::tbb)

cmake_path(SET engine NORMALIZE ${PROJECT_SOURCE_DIR}/../../src)
include_directories(${engine})

function(add_part name)
  list(TRANSFORM ARGN REPLACE "(.+)" "${engine}/winze/\\1.cpp" OUTPUT_VARIABLE patterns)
  file(GLOB sources CONFIGURE_DEPENDS ${patterns})
  add_library(${name} OBJECT ${sources})
endfunction()

function(add_fuzzer name)
  add_executable(fuzz_${name} ${name}.cpp)
  target_link_libraries(fuzz_${name} PRIVATE basics ${ARGN})
endfunction()

add_part(basics base/error base/text data/calendar)
add_part(formulas base/context base/matrix data/column data/conform data/rows data/table kernels/arithmetic
         formula/evaluate formula/formula formula/operators formula/parse formula/recipe formula/text)
add_part(text_files io/dates io/layout io/records io/spelling io/split_rows kernels/marks)

add_fuzzer(formula formulas)
add_fuzzer(dates text_files)
add_fuzzer(layout text_files)

# A model's file names its learner, which ties in all the learners. None of them runs, so they come unsanitized from
# the ordinary build.
set(WINZE_LIBRARY "" CACHE FILEPATH "libwinze.a, built from the same sources")
add_part(saved_files format/* model/* pipeline/pipeline kernels/leaves kernels/edge_search report/condition_text
         report/model_text report/recipe_text report/training_text report/tree_text)
target_link_libraries(saved_files PUBLIC simdjson::simdjson)
add_fuzzer(saved_file formulas saved_files ${WINZE_LIBRARY})
