cmake_minimum_required(VERSION 3.21)
project(lumenfit VERSION 0.2.0 LANGUAGES C CXX DESCRIPTION "Vessel networks from 3-D angiograms")

option(LUMENFIT_TESTS "Build the tests and the benchmarks" ON)
option(LUMENFIT_SANITIZE "Build with the address and undefined-behaviour sanitizers" OFF)

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release)
endif()
set(CMAKE_C_STANDARD 11)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_C_VISIBILITY_PRESET hidden)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
add_compile_definitions(_DEFAULT_SOURCE)
# The two -fno options let loops with a square root or a comparison vectorise; neither changes a result.
add_compile_options(-Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wvla $<$<COMPILE_LANGUAGE:C>:-Wstrict-prototypes>
                    -fno-math-errno -fno-trapping-math)
if(LUMENFIT_SANITIZE)
  add_compile_options(-fsanitize=address,undefined,float-cast-overflow -fno-sanitize-recover=all -fno-omit-frame-pointer)
  add_link_options(-fsanitize=address,undefined)
endif()

include(GNUInstallDirs)
include(cmake/dependencies.cmake)
include(cmake/dicom.cmake)
include(cmake/kernels.cmake)
pkg_check_modules(POPT REQUIRED IMPORTED_TARGET popt)

# Arrays, text, files and threads. The tools link these too, since the shared library hides them.
file(GLOB base_sources CONFIGURE_DEPENDS lib/base/*.c)
add_library(lumenfit_base STATIC ${base_sources})
target_include_directories(lumenfit_base PUBLIC . include)
target_link_libraries(lumenfit_base PUBLIC PkgConfig::FORMATS Threads::Threads resolv m) # glibc's base64 is in libresolv

# The tests link these objects directly, to reach what the shared library hides.
file(GLOB_RECURSE library_sources CONFIGURE_DEPENDS lib/*.c host/*.c)
list(REMOVE_ITEM library_sources ${base_sources})
add_library(lumenfit_objects OBJECT ${library_sources} kernels.c)
target_compile_definitions(lumenfit_objects PRIVATE LF_VERSION="${PROJECT_VERSION}" LF_DICOM_READER="${dicom_reader}")
add_dependencies(lumenfit_objects dicom-reader)
target_link_libraries(lumenfit_objects PUBLIC lumenfit_base lumenfit_dependencies)

add_library(lumenfit SHARED)
target_link_libraries(lumenfit PRIVATE lumenfit_objects)
target_include_directories(lumenfit PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
set_target_properties(lumenfit PROPERTIES VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR})

# Installs a program so that it finds the library, wherever the prefix is or is moved to.
function(lumenfit_install_program target folder)
  cmake_path(ABSOLUTE_PATH folder BASE_DIRECTORY ${CMAKE_INSTALL_PREFIX} OUTPUT_VARIABLE full)
  file(RELATIVE_PATH to_library ${full} ${CMAKE_INSTALL_FULL_LIBDIR})
  set_target_properties(${target} PROPERTIES INSTALL_RPATH "$ORIGIN/${to_library}")
  install(TARGETS ${target} DESTINATION ${folder})
endfunction()

add_subdirectory(tools)
include(cmake/install.cmake)
include(cmake/package.cmake)

if(LUMENFIT_TESTS)
  enable_testing()
  add_subdirectory(tests)
  add_subdirectory(perf)
endif()
