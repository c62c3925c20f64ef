# Slicer runs every program in a module folder, so this one has a folder of its own.
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/slicer)
set(description ${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/Lumenfit.xml)
configure_file(Lumenfit.xml ${description} @ONLY)
file(READ ${description} bytes HEX)
string(REGEX REPLACE "(..)" "0x\\1," bytes ${bytes})
file(CONFIGURE OUTPUT description.h CONTENT "static const char description[] = {${bytes}0};\n")

add_executable(lumenfit_slicer module.c)
set_target_properties(lumenfit_slicer PROPERTIES OUTPUT_NAME Lumenfit)
target_include_directories(lumenfit_slicer PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(lumenfit_slicer PRIVATE lumenfit_common)

lumenfit_install_program(lumenfit_slicer ${CMAKE_INSTALL_LIBDIR}/lumenfit/slicer)
install(FILES ${description} DESTINATION ${CMAKE_INSTALL_LIBDIR}/lumenfit/slicer)
