# The viewer: its page, bundled in the build folder, and the program that serves it. The rest builds without them.
find_program(NPM npm)
pkg_check_modules(HTTP IMPORTED_TARGET libmicrohttpd>=0.9.74)
if(NOT NPM OR NOT HTTP_FOUND)
  message(WARNING "`lumenfit view` is left out: it needs npm and libmicrohttpd")
  return()
endif()

# The packages are fetched now, and not in the build, where a registry out of reach would stop everything.
set(work ${CMAKE_CURRENT_BINARY_DIR})
configure_file(package.json . COPYONLY)
configure_file(package-lock.json . COPYONLY)
if(${work}/package-lock.json IS_NEWER_THAN ${work}/node_modules/.package-lock.json)
  message(STATUS "Fetching the viewer's npm packages")
  execute_process(COMMAND ${NPM} ci --omit=dev --ignore-scripts --no-audit --no-fund --fetch-retries=0
                  WORKING_DIRECTORY ${work} RESULT_VARIABLE failed OUTPUT_QUIET)
  if(failed)
    message(WARNING "`lumenfit view` is left out: npm could not fetch its packages")
    return()
  endif()
endif()

file(GLOB page CONFIGURE_DEPENDS page/*)
set(bundle ${work}/bundle/index.html ${work}/bundle/main.js ${work}/bundle/style.css)
add_custom_command(
  OUTPUT ${bundle}
  COMMAND ${CMAKE_COMMAND} -E env NODE_PATH=${work}/node_modules ${work}/node_modules/.bin/esbuild
          page/index.html page/main.ts page/style.css --bundle --minify --format=esm --target=es2022
          --loader:.html=copy --loader:.glsl=text --log-level=warning --outdir=${work}/bundle
  WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}
  DEPENDS ${page} package-lock.json
  COMMENT "Bundling the viewer's page"
  VERBATIM)
set_source_files_properties(page.c PROPERTIES OBJECT_DEPENDS "${bundle}" COMPILE_DEFINITIONS BUNDLE="${work}/bundle")

file(GLOB sources CONFIGURE_DEPENDS *.c)
add_executable(lumenfit-view ${sources})
target_link_libraries(lumenfit-view PRIVATE lumenfit_common PkgConfig::HTTP)
add_dependencies(lumenfit_command lumenfit-view)
lumenfit_install_program(lumenfit-view ${CMAKE_INSTALL_BINDIR})
# The bundle holds these packages' code. NiiVue's comes without its licence, so that is kept here.
install(FILES licences/NiiVue DESTINATION ${CMAKE_INSTALL_DOCDIR}/licences/@niivue/niivue RENAME LICENSE)
file(GLOB licences RELATIVE ${work}/node_modules ${work}/node_modules/*/LICEN* ${work}/node_modules/@*/*/LICEN*)
list(FILTER licences EXCLUDE REGEX "esbuild|rollup")
foreach(licence IN LISTS licences)
  cmake_path(GET licence PARENT_PATH package)
  install(FILES ${work}/node_modules/${licence} DESTINATION ${CMAKE_INSTALL_DOCDIR}/licences/${package})
endforeach()
