find_package(Python 3.10 REQUIRED COMPONENTS Interpreter Development.Module)
execute_process(COMMAND ${Python_EXECUTABLE} -m nanobind --cmake_dir
                OUTPUT_VARIABLE nanobind_ROOT OUTPUT_STRIP_TRAILING_WHITESPACE)
find_package(nanobind CONFIG REQUIRED)

file(GLOB binding_sources CONFIGURE_DEPENDS bindings/*.cpp)
nanobind_add_module(_core  NB_STATIC NB_SUPPRESS_WARNINGS ${binding_sources})
target_link_libraries(_core PRIVATE winze)
target_compile_definitions(_core PRIVATE WINZE_VERSION="${PROJECT_VERSION}")

# Beside the sources, where type checkers and editors look for it.
set(stub ${CMAKE_CURRENT_SOURCE_DIR}/winze/_core.pyi)
add_custom_command(TARGET _core POST_BUILD
  COMMAND ${Python_EXECUTABLE} -m nanobind.stubgen --quiet -m _core -i $<TARGET_FILE_DIR:_core> -o ${stub}
  VERBATIM)

if(SKBUILD)
  install(TARGETS _core LIBRARY DESTINATION winze COMPONENT python)
  install(FILES ${stub} DESTINATION winze COMPONENT python)
endif()
