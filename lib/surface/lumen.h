/* How surfaces and masks read a survey, so that both show one lumen. */
#ifndef LF_LUMEN_H
#define LF_LUMEN_H

#include "lib/base/array.h"
#include "lib/base/vec.h"

#include <lumenfit/measure.h>

/* Checks that `survey` is the network's. If it is NULL, it becomes one of the network's circles, which `*own` receives
 * too, for the caller to free. */
lf_status lf_lumen_survey(const lf_network *network, const lf_survey **survey, lf_survey **own, lf_error *err);

/* How many edges each vertex has; the lumen ends flat where that is 1. False if memory runs out. */
bool lf_lumen_degrees(const lf_network *network, lf_ints *degrees);

/* Whether a course has a kink between two stations, where the lumen is a ball round each. */
bool lf_lumen_kinks(const lf_station *first, const lf_station *second);

static inline lf_vec lf_outline_centre(const lf_station *s)
{
    return lf_step(lf_step(lf_vec_load(s->position), lf_vec_load(s->normal), s->section.centre[0]),
                   lf_vec_load(s->binormal), s->section.centre[1]);
}

#endif
