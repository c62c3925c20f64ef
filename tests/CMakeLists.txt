pkg_check_modules(CUNIT REQUIRED IMPORTED_TARGET cunit)
find_package(ZLIB REQUIRED)

# What the benchmarks use too.
set(fixtures client.c lesion.c)
add_library(lumenfit_fixtures STATIC ${fixtures})
target_link_libraries(lumenfit_fixtures PUBLIC lumenfit_base)
target_compile_definitions(lumenfit_fixtures PUBLIC LUMENFIT_COMMAND="$<TARGET_FILE:lumenfit_command>")

add_library(mock_driver MODULE mock_driver.c)
target_include_directories(mock_driver PRIVATE .. ../include)
target_link_libraries(mock_driver PRIVATE OpenCL::OpenCL ${CMAKE_DL_LIBS})

# A file is a suite, named like it; `tests SUITE [TEST]` runs it.
file(GLOB_RECURSE suites CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} */*.c)
file(GLOB helpers CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *.c)
list(REMOVE_ITEM helpers ${fixtures} mock_driver.c)
add_executable(tests ${helpers} ${suites})
target_link_libraries(tests PRIVATE lumenfit_fixtures lumenfit_objects PkgConfig::CUNIT ZLIB::ZLIB)
target_compile_definitions(tests PRIVATE SLICER_MODULE="$<TARGET_FILE:lumenfit_slicer>"
                                         MOCK_DRIVER="$<TARGET_FILE:mock_driver>")
add_dependencies(tests lumenfit_command lumenfit_slicer mock_driver)
# The tests hold the library's code, which looks for its DICOM reader beside itself.
file(CREATE_LINK ../${dicom_folder} ${CMAKE_CURRENT_BINARY_DIR}/${dicom_folder} SYMBOLIC)
foreach(file IN LISTS suites)
  get_filename_component(suite ${file} NAME_WE)
  add_test(NAME ${suite} COMMAND tests ${suite})
  string(APPEND names " X(${suite})")
endforeach()
file(CONFIGURE OUTPUT suites.h CONTENT "#define SUITES(X)${names}\n")
target_include_directories(tests PRIVATE ${CMAKE_CURRENT_BINARY_DIR})

if(NOT TARGET lumenfit-view)
  set_tests_properties(viewer PROPERTIES DISABLED TRUE)
endif()

# PoCL as a small device.
foreach(items 256 64)
  add_test(NAME kernels_in_groups_of_${items} COMMAND tests kernels)
  set_tests_properties(kernels_in_groups_of_${items}
                       PROPERTIES ENVIRONMENT "POCL_MAX_WORK_GROUP_SIZE=${items};POCL_MEMORY_LIMIT=1")
endforeach()

if(LUMENFIT_SANITIZE)
  # LLVM, inside PoCL, replaces the signal stack that AddressSanitizer would free. The mock driver is preloaded.
  get_property(all DIRECTORY PROPERTY TESTS)
  set_property(TEST ${all} APPEND PROPERTY ENVIRONMENT "ASAN_OPTIONS=use_sigaltstack=0:verify_asan_link_order=0"
               "LSAN_OPTIONS=suppressions=${CMAKE_CURRENT_SOURCE_DIR}/leaks.supp:print_suppressions=0")
else()
  add_test(NAME kernels_under_oclgrind COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/cl/oclgrind.sh $<TARGET_FILE:tests>)
  add_test(NAME kernels_for_gpus COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/cl/gpu_targets.sh ${PROJECT_BINARY_DIR}/kernels.cl)
  # Each clang reads only the libclc of its own version.
  find_program(KERNEL_CLANG NAMES clang-15 clang-19)
  set_tests_properties(kernels_for_gpus PROPERTIES ENVIRONMENT CLANG=${KERNEL_CLANG})
  find_program(OCLGRIND oclgrind)
  if(NOT OCLGRIND)
    set_tests_properties(kernels_under_oclgrind PROPERTIES DISABLED TRUE)
  endif()
endif()
