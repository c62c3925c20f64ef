#include "lib/surface/caps.h"

#include "lib/network/network.h"
#include "lib/surface/strip.h"

#include <stdio.h>
#include <string.h>

/* A cap is the outline, shrunk step by step toward the ring's centre. */
static int layers_of(const lf_ring *ring)
{
    return lf_imax((int)lround(ring->vertex_count / 5.8), 1);
}

static int layer_size(const lf_ring *ring, int layer)
{
    return lf_imax((int)lround((double)ring->vertex_count * layer / layers_of(ring)), 3);
}

size_t lf_cap_vertices(const lf_ring *ring)
{
    size_t count = 1;
    for (int layer = 1; layer < layers_of(ring); layer++)
        count += (size_t)layer_size(ring, layer);
    return count;
}

static void fill_cap(lf_surface *surface, const lf_ring *ring, int side)
{
    lf_vec *vertices = (lf_vec *)surface->vertices;
    uint32_t(*first)[3] = surface->triangles + surface->triangle_count, (*triangle)[3] = first;
    lf_loop outer = {vertices + ring->first_vertex, ring->first_vertex, ring->vertex_count};
    for (int layer = layers_of(ring) - 1; layer > 0; layer--) {
        lf_vec *places = vertices + surface->vertex_count;
        lf_loop inner = {places, (int)surface->vertex_count, layer_size(ring, layer)};
        lf_ring_place(ring, inner.count, layer % 2, places);
        for (int i = 0; i < inner.count; i++)
            places[i] = lf_between(ring->centre, places[i], (double)layer / layers_of(ring));
        lf_strip(outer, inner, triangle);
        triangle += outer.count + inner.count;
        surface->vertex_count += (size_t)inner.count;
        outer = inner;
    }
    for (int i = 0; i < outer.count; i++, triangle++) {
        (*triangle)[0] = (uint32_t)(outer.first + i);
        (*triangle)[1] = (uint32_t)(outer.first + (i + 1) % outer.count);
        (*triangle)[2] = (uint32_t)surface->vertex_count;
    }
    vertices[surface->vertex_count++] = ring->centre;
    surface->triangle_count += (size_t)(triangle - first);
    for (; !side && first < triangle; first++) {
        uint32_t swapped = (*first)[0];
        (*first)[0] = (*first)[1];
        (*first)[1] = swapped;
    }
}

static void measure_cap(const lf_surface *surface, const lf_ring *ring, int side, lf_cap *cap)
{
    lf_vec moment = lf_xyz(0, 0, 0);
    for (int i = 0; i < ring->vertex_count; i++) {
        lf_vec a = lf_sub(lf_vec_load(surface->vertices[ring->first_vertex + i]), ring->centre);
        lf_vec b =
            lf_sub(lf_vec_load(surface->vertices[ring->first_vertex + (i + 1) % ring->vertex_count]), ring->centre);
        double area = lf_dot(lf_cross(a, b), ring->tangent) / 2;
        cap->area += area;
        moment = lf_step(moment, lf_add(a, b), area / 3);
    }
    lf_vec_store(lf_step(ring->centre, moment, 1 / cap->area), cap->centre);
    lf_vec_store(lf_scale(ring->tangent, side ? 1 : -1), cap->normal);
}

static bool is_taken(const lf_surface *surface, const char *name)
{
    for (size_t c = 0; c < surface->cap_count; c++)
        if (strcmp(surface->caps[c].name, name) == 0)
            return true;
    return strcmp(name, "wall") == 0;
}

static void name_cap(const lf_surface *surface, const lf_point *point, lf_cap *cap)
{
    char stem[LF_LABEL_SIZE];
    const char *role = cap->inlet ? "inlet" : "outlet";
    if (point && point->label[0])
        snprintf(stem, sizeof stem, "%s", point->label);
    else
        snprintf(stem, sizeof stem, point ? "%s_%u" : "%s", role, cap->point);
    snprintf(cap->name, sizeof cap->name, "%s", stem);
    int length = lf_imin((int)strlen(stem), LF_LABEL_SIZE - 16);
    while (length > 0 && (stem[length] & 0xc0) == 0x80) /* within a character */
        length--;
    for (int copy = 2; is_taken(surface, cap->name); copy++)
        snprintf(cap->name, sizeof cap->name, "%.*s_%d", length, stem, copy);
}

bool lf_surface_add_caps(lf_surface *surface, const lf_network *network, const lf_survey *survey, const lf_tubes *tubes,
                         bool open)
{
    size_t count = 1;
    LF_EACH (const lf_tube, tube, tubes->tubes)
        count += (size_t)(tube->ends[0].terminal + tube->ends[1].terminal);
    if (!(surface->caps = calloc(count, sizeof *surface->caps)))
        return false;
    for (int i = 0, ends = 2 * tubes->tubes.count; i < 2 * ends; i++) {
        int t = i % ends / 2, side = i % 2;
        const lf_tube *tube = &tubes->tubes.at[t];
        if (!tube->ends[side].terminal)
            continue;
        const lf_ring *ring = &tubes->rings.at[lf_end_ring(tube, side)];
        uint32_t id = network->vertices[side ? survey->courses[t].to : survey->courses[t].from].point;
        const lf_point *point = lf_network_find_point(network, id);
        bool inlet = point ? lf_is_inlet(network->points, network->point_count, point) : !side;
        if (inlet != (i < ends))
            continue;
        if (ring->knot >= 0) {
            surface->buried_ends++;
            continue;
        }
        lf_cap *cap = &surface->caps[surface->cap_count];
        *cap = (lf_cap){.point = id,
                        .branch = network->branches[t].id,
                        .inlet = inlet,
                        .extension = tube->ends[side].extension,
                        .shortened = tube->ends[side].shortened,
                        .first_triangle = surface->triangle_count};
        name_cap(surface, point, cap);
        measure_cap(surface, ring, side, cap);
        if (!open)
            fill_cap(surface, ring, side);
        cap->triangle_count = surface->triangle_count - cap->first_triangle;
        surface->cap_count++;
    }
    return true;
}
