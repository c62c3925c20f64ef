set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
pkg_check_modules(PNG REQUIRED IMPORTED_TARGET libpng)

file(GLOB output_sources CONFIGURE_DEPENDS output/*.c)
add_library(lumenfit_outputs STATIC ${output_sources})
target_link_libraries(lumenfit_outputs PUBLIC lumenfit lumenfit_base PkgConfig::PNG ${CSV_LIBRARY})

file(GLOB common_sources CONFIGURE_DEPENDS common/*.c)
add_library(lumenfit_common STATIC ${common_sources})
target_link_libraries(lumenfit_common PUBLIC lumenfit_outputs PkgConfig::POPT)

file(GLOB command_sources CONFIGURE_DEPENDS cli/*.c)
add_executable(lumenfit_command ${command_sources})
set_target_properties(lumenfit_command PROPERTIES OUTPUT_NAME lumenfit)
target_link_libraries(lumenfit_command PRIVATE lumenfit_common)
lumenfit_install_program(lumenfit_command ${CMAKE_INSTALL_BINDIR})

set(manual ${PROJECT_BINARY_DIR}/lumenfit.1)
add_custom_command(
  OUTPUT ${manual}
  COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/shell/make-manual $<TARGET_FILE:lumenfit_command> ${manual}
  DEPENDS lumenfit_command shell/make-manual
  VERBATIM)
add_custom_target(lumenfit_manual ALL DEPENDS ${manual})
install(FILES ${manual} DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
install(FILES shell/completion.bash DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions RENAME lumenfit)

add_subdirectory(view)
add_subdirectory(slicer)

install(FILES workflow/Snakefile workflow/cohort.py DESTINATION ${CMAKE_INSTALL_DATADIR}/lumenfit/workflow)
