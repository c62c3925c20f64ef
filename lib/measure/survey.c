/* Courses and surveys, as the public header offers them. */
#include "lib/base/error.h"
#include "lib/base/parallel.h"
#include "lib/measure/constants.h"
#include "lib/measure/course.h"

static bool analyse(const lf_map *map, const lf_optics *optics, const lf_ints *way, lf_course *course)
{
    const bool side_branch = lf_leg_through(map, way->at[0] ^ 1) < 0;
    lf_course_measure_sizes(course);
    return lf_course_find_narrowings(optics, side_branch ? 2 * map->network->vertices[course->from].radius : 0, course);
}

static bool follow(const lf_map *map, const lf_optics *optics, const lf_ints *way, lf_course *course)
{
    return lf_course_sample(map, way, optics->volume ? lf_finest_spacing(optics->volume) : 0, course) &&
           lf_course_outline(optics, course) && analyse(map, optics, way, course);
}

static void clear_course(lf_course *course)
{
    free(course->stations);
    free(course->narrowings);
}

void lf_course_free(lf_course *course)
{
    if (course)
        clear_course(course);
    free(course);
}

/* Whether the network's own radius dips where one branch of a vessel becomes the next. */
static bool dips_at_a_furcation(const lf_course *vessel)
{
    const lf_station *stations = vessel->stations, *end = stations + vessel->station_count;
    for (const lf_station *fork = stations + 1; fork < end; fork++) {
        double least = fork->radius, widest[2] = {0, 0};
        for (int side = 0; side < 2 && fork->branch != fork[-1].branch; side++)
            for (const lf_station *s = fork; s >= stations && s < end; s += side ? 1 : -1) {
                const double away = fabs(s->distance - fork->distance) / lf_max(widest[side], fork->radius);
                if (away > 10)
                    break;
                least = away < 4 ? lf_min(least, s->radius) : least;
                widest[side] = lf_max(widest[side], s->radius);
            }
        if (least < (1 - LF_LEAST_RECOVERY) * lf_min(widest[0], widest[1]))
            return true;
    }
    return false;
}

/* A stenosis does not stop at a side branch. So a vessel of several branches is also looked at as a whole, and `out`,
 * which starts as zeros, receives it if it may have one that they do not show. */
static bool follow_vessel(const lf_map *map, const lf_optics *optics, const lf_ints *way, lf_course *out)
{
    if (map->branch[way->at[0] / 2] == map->branch[way->at[way->count - 1] / 2])
        return true;
    return lf_course_sample(map, way, optics->volume ? lf_finest_spacing(optics->volume) : 0, out) &&
           (!dips_at_a_furcation(out) || (lf_course_outline(optics, out) && analyse(map, optics, way, out)));
}

/* A vessel is wider on one side of a furcation anyway, so it must be well narrowed against the other. */
static bool spans_a_furcation(const lf_course *vessel, const lf_narrowing *n)
{
    const lf_station *before = &vessel->stations[n->reference_before], *after = &vessel->stations[n->reference_after];
    return n->finding != LF_GAP && before->branch != after->branch &&
           n->least_width <
               (1 - LF_LEAST_OSTIAL_GRADE) * lf_min(before->section.least_width, after->section.least_width);
}

static bool take_spanning(lf_course *course, const lf_course *vessel)
{
    bool ok = true;
    for (const lf_narrowing *n = vessel->narrowings; ok && n && n < vessel->narrowings + vessel->narrowing_count; n++)
        if (vessel->stations[n->narrowest].branch == course->stations->branch && spans_a_furcation(vessel, n))
            ok = lf_course_take_narrowing(course, vessel, n);
    return ok;
}

static bool add_spanning(const lf_map *map, const lf_optics *optics, const lf_branch *branch, lf_course *course)
{
    lf_ints way = {0};
    lf_course vessel = {0};
    const bool ok = lf_way_of_vessel(map, branch, &way) && follow_vessel(map, optics, &way, &vessel) &&
                    take_spanning(course, &vessel);
    clear_course(&vessel);
    free(way.at);
    return ok;
}

/* Along `branch` if it is not NULL, and otherwise between two points. */
static lf_status create_course(const lf_network *network, const lf_volume *volume, const lf_branch *branch,
                               uint32_t from, uint32_t to, lf_course **out, lf_error *err)
{
    lf_map map;
    lf_ints way = {0};
    lf_course *course = calloc(1, sizeof *course);
    const lf_optics optics = lf_optics_learn(network, volume);
    lf_status status = LF_OK;
    if (!lf_map_create(network, &map) || !course || (branch && !lf_way_of_branch(branch, &way)))
        status = LF_NO_MEMORY(err);
    if (status == LF_OK && !branch)
        status = lf_way_between(&map, from, to, &way, err);
    if (status == LF_OK &&
        !(follow(&map, &optics, &way, course) && (!branch || add_spanning(&map, &optics, branch, course))))
        status = LF_NO_MEMORY(err);
    if (status == LF_OK)
        *out = course;
    else
        lf_course_free(course);
    free(way.at);
    lf_map_free(&map);
    return status;
}

lf_status lf_course_of_branch(const lf_network *network, const lf_volume *volume, uint32_t branch, lf_course **out,
                              lf_error *err)
{
    LF_REQUIRE(err, network, out);
    LF_TRY(lf_network_check(network, volume, err));
    for (size_t b = 0; b < network->branch_count; b++)
        if (network->branches[b].id == branch)
            return create_course(network, volume, &network->branches[b], 0, 0, out, err);
    return LF_FAIL(err, LF_ERR_ARGUMENT, "the network has no branch with the id %u", branch);
}

lf_status lf_course_between(const lf_network *network, const lf_volume *volume, uint32_t from, uint32_t to,
                            lf_course **out, lf_error *err)
{
    LF_REQUIRE(err, network, out);
    LF_TRY(lf_network_check(network, volume, err));
    return create_course(network, volume, NULL, from, to, out, err);
}

typedef struct {
    lf_map map;
    lf_optics optics;
    lf_survey *survey;
} surveyor;

static bool survey_branch(void *context, int index)
{
    surveyor *s = context;
    lf_ints way = {0};
    bool ok = lf_way_of_branch(&s->map.network->branches[index], &way) &&
              follow(&s->map, &s->optics, &way, &s->survey->courses[index]);
    free(way.at);
    return ok;
}

/* A vessel is the job of its branch with the first edge, and changes only the courses of its own branches. */
static bool survey_vessel(void *context, int index)
{
    surveyor *s = context;
    const lf_branch *branch = &s->map.network->branches[index];
    lf_ints way = {0};
    lf_course vessel = {0};
    bool ok = lf_way_of_vessel(&s->map, branch, &way), first = ok;
    LF_EACH (const int, leg, way)
        first &= *leg / 2 >= (int)branch->first_edge;
    ok = ok && (!first || follow_vessel(&s->map, &s->optics, &way, &vessel));
    for (size_t c = 0; ok && vessel.narrowing_count && c < s->survey->course_count; c++)
        ok = take_spanning(&s->survey->courses[c], &vessel);
    clear_course(&vessel);
    free(way.at);
    return ok;
}

static lf_vec position_along(const lf_course *course, double distance)
{
    double place = lf_clamp(distance / (course->length + 1e-300), 0, 1) * (double)(course->station_count - 1);
    const lf_station *station = &course->stations[(size_t)lf_min(place, (double)course->station_count - 2)];
    return lf_between(lf_vec_load(station[0].position), lf_vec_load(station[1].position),
                      place - (double)(station - course->stations));
}

/* The direction of the branch that starts with `leg`, from one to four of the furcation's radii away from it. */
static lf_vec heading(const surveyor *s, int leg)
{
    const lf_network *network = s->map.network;
    size_t b = 0;
    while (network->branches[b].id != s->map.branch[leg / 2])
        b++;
    const lf_course *course = &s->survey->courses[b];
    double far = lf_min(4 * network->vertices[lf_leg_start(&s->map, leg)].radius, course->length), near = far / 4;
    return lf_unit(lf_sub(position_along(course, leg % 2 ? course->length - far : far),
                          position_along(course, leg % 2 ? course->length - near : near)));
}

static bool measure_angles(surveyor *s)
{
    const lf_map *map = &s->map;
    LF_ARRAY(lf_angle) angles = {0};
    bool ok = true;
    for (uint32_t v = 0; v < map->network->vertex_count; v++)
        for (int a = map->first[v]; a >= 0 && lf_map_degree(map, v) > 2; a = map->next[a])
            for (int b = map->next[a]; ok && b >= 0; b = map->next[b]) {
                bool swap = b % 2 > a % 2;
                double cosine = lf_clamp(lf_dot(heading(s, a), heading(s, b)), -1, 1);
                ok = LF_PUSH(angles, (lf_angle){v,
                                                {map->branch[(swap ? b : a) / 2], map->branch[(swap ? a : b) / 2]},
                                                acos(cosine) * 180 / LF_PI});
            }
    s->survey->angles = angles.at;
    s->survey->angle_count = (size_t)angles.count;
    return ok;
}

lf_status lf_survey_create(const lf_network *network, const lf_volume *volume, lf_survey **out, lf_error *err)
{
    LF_REQUIRE(err, network, out);
    LF_TRY(lf_network_check(network, volume, err));
    surveyor s = {.optics = lf_optics_learn(network, volume), .survey = calloc(1, sizeof *s.survey)};
    bool ok = lf_map_create(network, &s.map) && s.survey &&
              (s.survey->courses = calloc(network->branch_count, sizeof *s.survey->courses));
    if (ok)
        s.survey->course_count = network->branch_count;
    ok = ok && lf_parallel((int)network->branch_count, survey_branch, &s) &&
         lf_parallel((int)network->branch_count, survey_vessel, &s) && measure_angles(&s);
    lf_map_free(&s.map);
    if (ok)
        *out = s.survey;
    else
        lf_survey_free(s.survey);
    return ok ? LF_OK : LF_NO_MEMORY(err);
}

void lf_survey_free(lf_survey *survey)
{
    if (!survey)
        return;
    for (size_t c = 0; c < survey->course_count; c++)
        clear_course(&survey->courses[c]);
    free(survey->courses);
    free(survey->angles);
    free(survey);
}
