# The command, the libraries, their headers, and what find_package(winze) reads.
include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/winze)
set(arrow_folder ${CMAKE_INSTALL_LIBDIR}/winze)
file(RELATIVE_PATH bin_to_lib ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR})
set_target_properties(winze_cli PROPERTIES INSTALL_RPATH "$ORIGIN/${bin_to_lib}/winze;$ORIGIN/${bin_to_lib}")

if(pyarrow_folder)
  install(IMPORTED_RUNTIME_ARTIFACTS Arrow::arrow_shared Parquet::parquet_shared DESTINATION ${arrow_folder})
  install(FILES ${pyarrow_licences} DESTINATION ${CMAKE_INSTALL_DOCDIR}/arrow)
else()
  set_target_properties(winze_cli PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
endif()

install(TARGETS winze_cli)
install(TARGETS winze winze_io EXPORT winze INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(DIRECTORY src/winze TYPE INCLUDE FILES_MATCHING PATTERN *.h)
install(FILES LICENSE TYPE DOC)
install(EXPORT winze NAMESPACE winze:: FILE winze-targets.cmake DESTINATION ${package_folder})

configure_package_config_file(cmake/winze-config.cmake.in winze-config.cmake INSTALL_DESTINATION ${package_folder}
                              PATH_VARS arrow_folder)
write_basic_package_version_file(winze-config-version.cmake COMPATIBILITY SameMinorVersion)
install(FILES ${PROJECT_BINARY_DIR}/winze-config.cmake ${PROJECT_BINARY_DIR}/winze-config-version.cmake
              cmake/import_arrow.cmake
        DESTINATION ${package_folder})
