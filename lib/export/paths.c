/* Inlet-to-outlet paths, for VMTK. They rest on the order of a network's branches: each starts where an earlier one
 * stops, or at an inlet, and none leads back to an earlier one's start but its own. */
#include "lib/base/array.h"
#include "lib/base/error.h"
#include "lib/base/vec.h"
#include "lib/export/labels.h"
#include "lib/export/vtp.h"

#include <lumenfit/export.h>
#include <lumenfit/measure.h>

typedef struct {
    const lf_course *arrival, *onward; /* the first branch that stops at a vertex, and the first that leaves it */
} junction;

typedef struct {
    LF_ARRAY(lf_vec) points;
    lf_doubles radii, support;
    LF_ARRAY(uint32_t) branches, corners, ends;
    LF_ARRAY(const char *) inlets, outlets;
} paths;

static void find_junctions(const lf_survey *survey, junction *junctions)
{
    for (const lf_course *c = survey->courses; c < survey->courses + survey->course_count; c++)
        if (c->from != c->to) {
            if (!junctions[c->from].onward)
                junctions[c->from].onward = c;
            if (!junctions[c->to].arrival)
                junctions[c->to].arrival = c;
        }
}

static bool add_stations(paths *out, const lf_course *course, size_t first)
{
    bool ok = true;
    for (const lf_station *s = course->stations + first; ok && s < course->stations + course->station_count; s++)
        ok = LF_PUSH(out->corners, (uint32_t)out->points.count) && LF_PUSH(out->points, lf_vec_load(s->position)) &&
             LF_PUSH(out->radii, s->radius) && LF_PUSH(out->support, s->support) && LF_PUSH(out->branches, s->branch);
    return ok;
}

static bool add_path_through(const lf_network *network, const junction *junctions, const lf_course *branch, paths *out)
{
    LF_ARRAY(const lf_course *) upstream = {0};
    bool ok = true;
    for (const lf_course *c = branch; ok && c; c = junctions[c->from].arrival)
        ok = LF_PUSH(upstream, c);
    ok = ok && LF_PUSH(out->inlets, lf_vertex_label(network, upstream.at[upstream.count - 1]->from));
    for (int k = upstream.count - 1; ok && k >= 0; k--)
        ok = add_stations(out, upstream.at[k], k < upstream.count - 1);
    free(upstream.at);
    while (ok && junctions[branch->to].onward) {
        branch = junctions[branch->to].onward;
        ok = add_stations(out, branch, 1);
    }
    return ok && LF_PUSH(out->outlets, lf_vertex_label(network, branch->to)) &&
           LF_PUSH(out->ends, (uint32_t)out->points.count);
}

/* A branch that is the first way to a furcation lies on the paths of those beyond it. Every other needs its own. */
static bool collect(const lf_network *network, const lf_survey *survey, paths *out)
{
    junction *junctions = calloc(network->vertex_count, sizeof *junctions);
    bool ok = junctions;
    if (ok)
        find_junctions(survey, junctions);
    for (const lf_course *c = survey->courses; ok && c < survey->courses + survey->course_count; c++)
        if (junctions[c->to].arrival != c || !junctions[c->to].onward)
            ok = add_path_through(network, junctions, c, out);
    free(junctions);
    return ok;
}

static lf_status save(const paths *all, const char *path, lf_error *err)
{
    const lf_vtp_array point_data[] = {{"MaximumInscribedSphereRadius", LF_VTP_DOUBLE, 1, all->radii.at, 0},
                                       {"Radius", LF_VTP_DOUBLE, 1, all->radii.at, 0},
                                       {"Support", LF_VTP_DOUBLE, 1, all->support.at, 0},
                                       {"BranchId", LF_VTP_INT, 1, all->branches.at, 0},
                                       {0}};
    const lf_vtp_array cell_data[] = {
        {"Inlet", LF_VTP_STRING, 1, all->inlets.at, 0}, {"Outlet", LF_VTP_STRING, 1, all->outlets.at, 0}, {0}};
    return lf_vtp_write(&(lf_vtp){LF_VTP_DOUBLE, all->points.at, (size_t)all->points.count, all->corners.at,
                                  all->ends.at, (size_t)all->ends.count, point_data, cell_data, NULL, false},
                        path, err);
}

lf_status lf_export_paths(const lf_network *network, const char *path, lf_error *err)
{
    LF_REQUIRE(err, network, path);
    lf_survey *survey;
    LF_TRY(lf_survey_create(network, NULL, &survey, err));
    paths all = {0};
    lf_status status = collect(network, survey, &all) ? save(&all, path, err) : LF_NO_MEMORY(err);
    lf_survey_free(survey);
    free(all.points.at);
    free(all.radii.at);
    free(all.support.at);
    free(all.branches.at);
    free(all.corners.at);
    free(all.ends.at);
    free(all.inlets.at);
    free(all.outlets.at);
    return status;
}
