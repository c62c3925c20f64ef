/* Following a vessel on past one of the user's points. */
#ifndef FOLLOW_H
#define FOLLOW_H

#include <lumenfit/lumenfit.h>

/* Adds a point with this label up to `reach` millimetres on from the end at point `id`, updates, and sets `gained` to
 * that distance. Where the vessel does not go on, `gained` is 0 and the extractor is as it was. */
lf_status follow_vessel(lf_extractor *extractor, uint32_t id, double reach, const char *label, double *gained,
                        lf_error *err);

#endif
