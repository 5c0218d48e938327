# The wheel holds the native command, and a copy of each shared library that it or the Python module needs.
# The command's libraries go to lib/winze beside its bin folder: the one place that every install scheme keeps at a
# known distance from it.
install(TARGETS winze_cli DESTINATION ${SKBUILD_SCRIPTS_DIR} COMPONENT python)
set_target_properties(winze_cli PROPERTIES INSTALL_RPATH "$ORIGIN/../lib/winze")
set_target_properties(_core PROPERTIES INSTALL_RPATH "$ORIGIN/lib")
# The older kind of search path also serves the libraries' own needs.
target_link_options(winze_cli PRIVATE LINKER:--disable-new-dtags)
set_property(TARGET _core APPEND PROPERTY LINK_OPTIONS LINKER:--disable-new-dtags)

set(licences ${SKBUILD_METADATA_DIR}/licenses/third-party)
install(FILES ${pyarrow_licences} DESTINATION ${licences}/arrow COMPONENT python)
file(GLOB_RECURSE nanobind_licences ${nanobind_DIR}/../../nanobind-*.dist-info/LICENSE*)
install(FILES ${nanobind_licences} DESTINATION ${licences}/nanobind COMPONENT python)
install(CODE "
  include([[${CMAKE_CURRENT_LIST_DIR}/bundle.cmake]])
  bundle_libraries([[$<TARGET_FILE:winze_cli>]] [[${SKBUILD_DATA_DIR}/lib/winze]])
  bundle_libraries([[$<TARGET_FILE:_core>]] [[${SKBUILD_PLATLIB_DIR}/winze/lib]])
  bundle_licences([[${licences}]] [[${winze_library_folders}]])"
  COMPONENT python)
