/* Which way along the network to straighten. */
#ifndef ALONG_H
#define ALONG_H

#include <lumenfit/measure.h>

/* The course that `along` names: a branch's id, two points as "FROM,TO" by label or id, or NULL for the longest branch.
 * The sections come from `volume`, which may be NULL. Free the result with lf_course_free(). */
lf_status course_along(const lf_network *network, const lf_volume *volume, const char *along, lf_course **out,
                       lf_error *err);

#endif
