/* Sweeping and tying, until every extension stops short of other vessels and every cap is free of the knots. */
#include "lib/surface/tubes.h"

#include "lib/base/error.h"
#include "lib/surface/lumen.h"

#define SAG 0.1 /* of the scan's blur */
#define ROUNDS 8

static bool make_tubes(const lf_network *network, const lf_survey *survey, double extension, lf_tubes *self)
{
    lf_ints degrees = {0};
    bool ok = lf_lumen_degrees(network, &degrees) && LF_ZEROS(self->tubes, survey->course_count);
    for (int i = 0; ok && i < 2 * self->tubes.count; i++) {
        const lf_course *course = &survey->courses[i / 2];
        if (degrees.at[i % 2 ? course->to : course->from] == 1)
            self->tubes.at[i / 2].ends[i % 2] = (lf_tube_end){
                .terminal = true,
                .extension = extension * course->stations[i % 2 ? course->station_count - 1 : 0].section.diameter};
    }
    free(degrees.at);
    return ok;
}

/* Cuts each extension short of the first contact that comes after a free ring. Returns whether any was. */
static bool stop_extensions(lf_tubes *self, const bool *touched)
{
    bool stopped = false;
    for (int i = 0; i < 2 * self->tubes.count; i++) {
        lf_tube *tube = &self->tubes.at[i / 2];
        lf_tube_end *end = &tube->ends[i % 2];
        int step = i % 2 ? 1 : -1, base = lf_end_ring(tube, i % 2) - step * end->rings, n = 0;
        while (n <= end->rings && (touched[base + step * n] || self->rings.at[base + step * n].knot >= 0))
            n++;
        int free_from = n;
        while (n <= end->rings && !touched[base + step * n])
            n++;
        if (n <= end->rings) {
            end->extension *= (double)lf_imax(n - 2, free_from) / end->rings;
            stopped = end->shortened = true;
        }
    }
    return stopped;
}

/* Lengthens each end that lies in a knot or, if that has been `in_vain`, takes its extension away. Returns whether any
 * does. */
static bool free_ends(lf_tubes *self, bool in_vain)
{
    bool changed = false;
    for (int i = 0; i < 2 * self->tubes.count; i++) {
        lf_tube_end *end = &self->tubes.at[i / 2].ends[i % 2];
        const lf_ring *ring = &self->rings.at[lf_end_ring(&self->tubes.at[i / 2], i % 2)];
        if (end->terminal && ring->knot >= 0) {
            end->extension = in_vain ? 0 : end->extension + (ring->core ? 1.2 * ring->radius : 2 * ring->edge);
            end->shortened |= in_vain;
            changed = true;
        }
    }
    return changed;
}

static double sag_for(const lf_network *network)
{
    double least = INFINITY;
    for (size_t v = 0; v < network->vertex_count; v++)
        least = lf_min(least, network->vertices[v].radius);
    return SAG * (network->imaging.blur > 0 ? network->imaging.blur : least / 2);
}

lf_status lf_tubes_create(const lf_network *network, const lf_survey *survey, const lf_surface_options *options,
                          lf_tubes *self, lf_error *err)
{
    lf_resolution resolution = {sag_for(network), options->fineness};
    lf_contacts contacts = {0};
    LF_ARRAY(bool) touched = {0};
    lf_status status = make_tubes(network, survey, options->extension, self) ? LF_OK : LF_NO_MEMORY(err);
    for (int round = 1; status == LF_OK; round++) {
        status = lf_tubes_sweep(self, survey, resolution, err);
        if (status == LF_OK && !(lf_tubes_find_contacts(self, &contacts) && LF_ZEROS(touched, self->rings.count)))
            status = LF_NO_MEMORY(err);
        if (status != LF_OK)
            break;
        lf_tubes_tie(self, &contacts);
        LF_EACH (const lf_contact, c, contacts)
            touched.at[c->rings[0]] = touched.at[c->rings[1]] = true;
        if (round > ROUNDS ||
            !((round < ROUNDS && stop_extensions(self, touched.at)) || free_ends(self, round == ROUNDS)))
            break;
    }
    free(contacts.at);
    free(touched.at);
    return status;
}
