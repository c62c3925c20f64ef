#include "lib/surface/lumen.h"

#include "lib/base/error.h"
#include "lib/surface/ring.h"

lf_status lf_lumen_survey(const lf_network *network, const lf_survey **survey, lf_survey **own, lf_error *err)
{
    LF_TRY(lf_network_check(network, NULL, err));
    if (!*survey) {
        LF_TRY(lf_survey_create(network, NULL, own, err));
        *survey = *own;
    }
    const lf_course *courses = (*survey)->courses;
    bool matches = (*survey)->course_count == network->branch_count;
    for (size_t c = 0; matches && c < network->branch_count; c++) {
        const lf_edge *edges = &network->edges[network->branches[c].first_edge];
        matches = courses[c].from == edges->from && courses[c].to == edges[network->branches[c].edge_count - 1].to;
    }
    return matches ? LF_OK : LF_FAIL(err, LF_ERR_ARGUMENT, "the survey is of another network");
}

bool lf_lumen_degrees(const lf_network *network, lf_ints *degrees)
{
    if (!LF_ZEROS(*degrees, network->vertex_count))
        return false;
    for (size_t e = 0; e < network->edge_count; e++) {
        degrees->at[network->edges[e].from]++;
        degrees->at[network->edges[e].to]++;
    }
    return true;
}

static lf_ring ring_of(const lf_station *s)
{
    lf_ring ring = {.centre = lf_outline_centre(s),
                    .tangent = lf_vec_load(s->tangent),
                    .u = lf_vec_load(s->normal),
                    .v = lf_vec_load(s->binormal)};
    for (int k = 0; k < LF_OUTLINE_POINTS; k++) {
        ring.reach[k] = s->section.reach[k];
        ring.widest = lf_max(ring.widest, ring.reach[k]);
    }
    return ring;
}

bool lf_lumen_kinks(const lf_station *first, const lf_station *second)
{
    const lf_ring rings[2] = {ring_of(first), ring_of(second)};
    return lf_rings_crowd(&rings[0], &rings[1]);
}
