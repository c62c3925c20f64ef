# The OpenCL source, joined into kernels.cl and embedded in kernels.c.
set(kernels layout.h formulas.h cone.h bricks.cl trace_cost.cl project.cl normal.cl mask.cl)
list(TRANSFORM kernels PREPEND ${PROJECT_SOURCE_DIR}/cl/)
add_custom_command(
  OUTPUT kernels.c kernels.cl
  COMMAND ${CMAKE_COMMAND} "-DSOURCES=${kernels}" -DOUTPUT=kernels -P ${PROJECT_SOURCE_DIR}/scripts/embed.cmake
  DEPENDS ${kernels} scripts/embed.cmake
  VERBATIM)
