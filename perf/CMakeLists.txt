add_executable(bench bench.c table.c library.c command.c outputs.c)
target_link_libraries(bench PRIVATE lumenfit_common)
target_compile_definitions(bench PRIVATE LUMENFIT_COMMAND="$<TARGET_FILE:lumenfit_command>"
                                         VMTK_SCRIPT="${CMAKE_CURRENT_SOURCE_DIR}/vmtk_extract.py")
add_dependencies(bench lumenfit_command)

add_executable(viewer viewer.c)
target_link_libraries(viewer PRIVATE lumenfit_outputs lumenfit_fixtures)

add_executable(accuracy accuracy.c)
target_link_libraries(accuracy PRIVATE lumenfit PkgConfig::POPT m)

add_executable(grades grades.c)
target_link_libraries(grades PRIVATE lumenfit_fixtures lumenfit PkgConfig::POPT)

add_executable(walls walls.c)
target_link_libraries(walls PRIVATE lumenfit lumenfit_base)
