include(CMakePackageConfigHelpers)

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/attacca)
install(TARGETS attacca_static attacca_shared EXPORT attacca-targets)
install(DIRECTORY include/attacca TYPE INCLUDE)
install(EXPORT attacca-targets NAMESPACE attacca:: DESTINATION ${package_folder})
write_basic_package_version_file(attacca-config-version.cmake COMPATIBILITY SameMajorVersion)
install(FILES cmake/attacca-config.cmake ${PROJECT_BINARY_DIR}/dependencies.cmake ${PROJECT_BINARY_DIR}/attacca-config-version.cmake
        DESTINATION ${package_folder})

# Relative to the file itself, so that the tarball works wherever it is unpacked.
file(RELATIVE_PATH pc_to_prefix /prefix/${CMAKE_INSTALL_LIBDIR}/pkgconfig /prefix)
string(REGEX REPLACE "/$" "" pc_to_prefix ${pc_to_prefix})
list(TRANSFORM attacca_deps_LIBRARIES PREPEND -l OUTPUT_VARIABLE pc_private_libraries)
list(JOIN pc_private_libraries " " pc_private_libraries)
configure_file(cmake/attacca.pc.in attacca.pc @ONLY)
configure_file(cmake/dependencies.cmake.in dependencies.cmake @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/attacca.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)

install(FILES LICENSE README.md CHANGELOG.md TYPE DOC)
install(DIRECTORY docs TYPE DOC)
install(DIRECTORY examples TYPE DOC PATTERN __pycache__ EXCLUDE)
if(TARGET attacca_program)
  install(TARGETS attacca_program)
  set(holds_too "program page")
endif()
if(EXISTS /etc/debian_version)
  install(CODE "execute_process(COMMAND \"${PROJECT_SOURCE_DIR}/scripts/notices\" library ${holds_too}
                                OUTPUT_FILE \"${PROJECT_BINARY_DIR}/NOTICES.txt\" COMMAND_ERROR_IS_FATAL ANY)")
  install(FILES ${PROJECT_BINARY_DIR}/NOTICES.txt TYPE DOC)
endif()

set(CPACK_GENERATOR TGZ DEB)
set(CPACK_PACKAGE_CONTACT "The Attacca authors")
set(CPACK_PACKAGE_DESCRIPTION "Plays stems by a short text score, exact to the sample: a C library and a program.")
set(CPACK_PACKAGE_DIRECTORY ${PROJECT_BINARY_DIR}/packages)
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION sound)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON)
# Only the static library needs these.
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "pkg-config, libfmt-dev, libhwy-dev, libsndfile1-dev, libflac-dev, libvorbis-dev, libopus-dev, libmpg123-dev")
include(CPack)
