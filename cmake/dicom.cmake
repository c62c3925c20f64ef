# The program that reads DICOM for the library, which finds it at this path from its own folder.
set(dicom_folder lumenfit-${PROJECT_VERSION})
set(dicom_reader ${dicom_folder}/dicom-reader)
# Debian's CMake package for GDCM names programs and bindings that are in other packages.
find_path(GDCM_INCLUDE gdcmImageReader.h PATH_SUFFIXES gdcm-3.0 gdcm-3.2 REQUIRED)
add_executable(dicom-reader lib/volume/dicom/reader.cpp)
foreach(part MSFF DSED Common)
  find_library(GDCM_${part}_LIBRARY gdcm${part} REQUIRED)
  target_link_libraries(dicom-reader PRIVATE ${GDCM_${part}_LIBRARY})
endforeach()
target_include_directories(dicom-reader PRIVATE .)
target_include_directories(dicom-reader SYSTEM PRIVATE ${GDCM_INCLUDE})
set_target_properties(dicom-reader PROPERTIES CXX_STANDARD 17 RUNTIME_OUTPUT_DIRECTORY ${dicom_folder})
install(TARGETS dicom-reader DESTINATION ${CMAKE_INSTALL_LIBDIR}/${dicom_folder})
