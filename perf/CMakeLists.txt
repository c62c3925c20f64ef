add_executable(bench bench.c table.c library.c command.c outputs.c ../tools/cli/pinning.c)
target_link_libraries(bench PRIVATE lumenfit_outputs PkgConfig::POPT)
target_include_directories(bench PRIVATE ..)
target_compile_definitions(bench PRIVATE LUMENFIT_COMMAND="$<TARGET_FILE:lumenfit_command>"
                                         VMTK_SCRIPT="${CMAKE_CURRENT_SOURCE_DIR}/vmtk_extract.py")
add_dependencies(bench lumenfit_command)

add_executable(accuracy accuracy.c)
target_link_libraries(accuracy PRIVATE lumenfit PkgConfig::POPT m)

add_executable(grades grades.c ../tests/lesion.c)
target_link_libraries(grades PRIVATE lumenfit_objects PkgConfig::POPT)
