# What `cmake --install` gives besides the programs, which tools/ installs.
include(CMakePackageConfigHelpers)

install(TARGETS lumenfit EXPORT lumenfit INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(DIRECTORY include/lumenfit TYPE INCLUDE)
install(DIRECTORY docs TYPE DOC)
install(FILES README.md CHANGELOG.md TYPE DOC)
install(FILES LICENSE TYPE DOC RENAME copyright)

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/lumenfit)
install(EXPORT lumenfit NAMESPACE lumenfit:: DESTINATION ${package_folder} FILE lumenfitConfig.cmake)
write_basic_package_version_file(lumenfitConfigVersion.cmake COMPATIBILITY SameMajorVersion)
install(FILES ${PROJECT_BINARY_DIR}/lumenfitConfigVersion.cmake DESTINATION ${package_folder})

# Its paths are relative, since the prefix may be chosen as late as `cmake --install --prefix`.
file(RELATIVE_PATH to_headers ${CMAKE_INSTALL_FULL_LIBDIR} ${CMAKE_INSTALL_FULL_INCLUDEDIR})
file(CONFIGURE OUTPUT lumenfit.pc @ONLY CONTENT [[
libdir=${pcfiledir}/..
includedir=${libdir}/@to_headers@

Name: lumenfit
Description: @PROJECT_DESCRIPTION@
Version: @PROJECT_VERSION@
Cflags: -I${includedir}
Libs: -L${libdir} -llumenfit
]])
install(FILES ${PROJECT_BINARY_DIR}/lumenfit.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
