# Arrow is the system's where there is one, else that of the pyarrow package: Python's own, or a pinned release.
# A wheel always takes pyarrow's, which needs no other library.
if(NOT SKBUILD)
  find_package(Arrow QUIET CONFIG)
  find_package(Parquet QUIET CONFIG)
endif()
if(Arrow_FOUND AND Parquet_FOUND)
  return()
endif()

find_package(Python 3.10 REQUIRED COMPONENTS Interpreter)
execute_process(
  COMMAND ${Python_EXECUTABLE} -c "import importlib.util as u; print(*u.find_spec('pyarrow').submodule_search_locations)"
  OUTPUT_VARIABLE pyarrow_folder OUTPUT_STRIP_TRAILING_WHITESPACE ERROR_QUIET)
if(NOT pyarrow_folder)
  set(pyarrow_folder ${PROJECT_BINARY_DIR}/_deps/python/pyarrow)
  if(NOT EXISTS ${pyarrow_folder})
    message(STATUS "Arrow is not installed; fetching pyarrow into the build folder")
    execute_process(COMMAND ${Python_EXECUTABLE} -m pip install --quiet --only-binary :all: --no-deps
                            --target ${PROJECT_BINARY_DIR}/_deps/python pyarrow==27.0.0
                    COMMAND_ERROR_IS_FATAL ANY)
  endif()
endif()

include(${CMAKE_CURRENT_LIST_DIR}/import_arrow.cmake)
winze_import_arrow(${pyarrow_folder})
target_include_directories(Arrow::arrow_shared INTERFACE ${pyarrow_folder}/include)
file(GLOB_RECURSE pyarrow_licences ${pyarrow_folder}-*.dist-info/LICENSE* ${pyarrow_folder}-*.dist-info/NOTICE*)
# An upgrade renames the libraries.
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${pyarrow_folder}/__init__.py)
