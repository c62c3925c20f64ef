# What the library links, as the target lumenfit_dependencies.
find_package(OpenCL REQUIRED)
find_package(Threads REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(FORMATS REQUIRED IMPORTED_TARGET jansson libisal)
find_package(BZip2 REQUIRED)
find_library(TEEM_LIBRARY teem REQUIRED)
find_library(CSV_LIBRARY csv REQUIRED)
# Debian 12's CMake package for libnifti names a file that does not exist.
find_path(NIFTI_INCLUDE nifti2_io.h PATH_SUFFIXES nifti REQUIRED)
find_library(NIFTI_LIBRARY nifti2 REQUIRED)

add_library(lumenfit_dependencies INTERFACE)
target_include_directories(lumenfit_dependencies SYSTEM INTERFACE ${NIFTI_INCLUDE})
target_link_libraries(lumenfit_dependencies INTERFACE OpenCL::OpenCL PkgConfig::FORMATS BZip2::BZip2
                      ${NIFTI_LIBRARY} ${TEEM_LIBRARY} ${CSV_LIBRARY} Threads::Threads ${CMAKE_DL_LIBS} m)
