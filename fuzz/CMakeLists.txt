# A project of its own, since libFuzzer needs clang. fuzz/run builds and runs it.
cmake_minimum_required(VERSION 3.21)
project(lumenfit_fuzz LANGUAGES C)
include(../cmake/dependencies.cmake)

add_compile_definitions(_DEFAULT_SOURCE LF_DICOM_READER="none") # GDCM runs in a process of its own, and is not fuzzed
add_compile_options(-fsanitize=fuzzer-no-link,address,undefined,float-cast-overflow -fno-sanitize-recover=all)
add_link_options(-fsanitize=fuzzer,address,undefined)

file(GLOB sources CONFIGURE_DEPENDS ../lib/base/*.c ../lib/volume/*.c ../lib/volume/dicom/*.c
     ../lib/network/*.c ../lib/points/*.c)
add_library(readers STATIC harness.c ${sources})
target_include_directories(readers PUBLIC .. ../include)
target_link_libraries(readers PUBLIC lumenfit_dependencies)
foreach(harness volumes points slices)
  add_executable(fuzz_${harness} ${harness}.c)
  target_link_libraries(fuzz_${harness} PRIVATE readers)
endforeach()
