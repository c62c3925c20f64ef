#include "tools/output/overview.h"

#include "lib/base/error.h"
#include "lib/base/vec.h"

#include <stdlib.h>
#include <string.h>

enum { WIDTH = 1500, HEIGHT = 760, GAP = 6, FOOT = 34 };
#define THIN 0.65 /* half the width of the axis, in pixels */

static const colour wall = {20, 160, 255, 230}, axis = {255, 70, 40, 255}, unsupported = {255, 60, 255, 255},
                    inlet = {60, 230, 90, 255}, outlet = {255, 215, 50, 255}, lettering = {235, 235, 235, 255},
                    shadow = {0, 0, 0, 170};

static const lf_projection *view_of(const overview *self, int view)
{
    return &(view < 3 ? self->projections : self->whole)->views[view % 3];
}

dot overview_place(const overview *self, int view, const double position[3], double radius)
{
    const lf_projection *p = view_of(self, view);
    lf_vec offset = lf_scale(lf_sub(lf_vec_load(position), lf_vec_load(p->origin)), 1 / p->pixel);
    return (dot){self->left[view] + lf_dot(offset, lf_vec_load(p->right)),
                 self->top[view] + lf_dot(offset, lf_vec_load(p->down)), radius / p->pixel};
}

static void mark(overview *self, const double position[3], double radius)
{
    for (int view = 0; view < OVERVIEW_VIEWS; view++) {
        dot at = overview_place(self, view, position, 0);
        at.radius = radius;
        canvas_stroke(&self->canvas, at, at);
    }
}

/* Strokes the edges whose support is below `support`. In the lower row they stay thin, to hide little of the scan. */
static void stroke_edges(overview *self, const lf_network *network, double radius, double support)
{
    for (const lf_edge *edge = network->edges; edge < network->edges + network->edge_count; edge++) {
        const lf_vertex *a = &network->vertices[edge->from], *b = &network->vertices[edge->to];
        for (int view = 0; view < OVERVIEW_VIEWS && lf_min(a->support, b->support) < support; view++) {
            dot from = overview_place(self, view, a->position, 0), to = overview_place(self, view, b->position, 0);
            from.radius = to.radius = view < 3 ? radius : THIN;
            canvas_stroke(&self->canvas, from, to);
        }
    }
}

/* The middle and the half width of a section's outline, across the vessel as a view shows it. */
static dot silhouette(const overview *self, int view, const lf_station *s)
{
    const lf_projection *p = view_of(self, view);
    const lf_vec sight = lf_cross(lf_vec_load(p->right), lf_vec_load(p->down)), tangent = lf_vec_load(s->tangent);
    const lf_vec across = lf_cross(sight, tangent), normal = lf_vec_load(s->normal),
                 binormal = lf_vec_load(s->binormal);
    const lf_vec side = lf_length(across) > 1e-6 ? lf_unit(across) : normal;
    const double turn = 2 * LF_PI / LF_OUTLINE_POINTS, cosine = cos(turn), sine = sin(turn);
    double u = lf_dot(side, normal), v = lf_dot(side, binormal), low = 0, high = 0;
    for (int k = 0; k < LF_OUTLINE_POINTS; k++) {
        const double next = cosine * u + sine * v;
        low = lf_min(low, s->section.reach[k] * u);
        high = lf_max(high, s->section.reach[k] * u);
        v = cosine * v - sine * u;
        u = next;
    }
    const lf_vec centre =
        lf_step(lf_step(lf_vec_load(s->position), normal, s->section.centre[0]), binormal, s->section.centre[1]);
    return overview_place(self, view, lf_step(centre, side, (low + high) / 2).v, (high - low) / 2);
}

/* A wall that would hide its vessel is left out. */
static void stroke_wall(overview *self, int view, const lf_course *course)
{
    const lf_station *last = course->stations + course->station_count - 1, *behind = course->stations;
    dot from = silhouette(self, view, behind);
    for (const lf_station *s = behind + 1; s <= last; s++)
        if (s == last || s->distance - behind->distance > s->section.diameter / 4) {
            const dot to = silhouette(self, view, behind = s);
            if (lf_max(from.radius, to.radius) > 3)
                canvas_stroke(&self->canvas, from, to);
            from = to;
        }
}

static void draw_network(overview *self, const lf_network *network, const lf_survey *survey)
{
    for (size_t c = 0; c < survey->course_count; c++)
        for (int view = 0; view < 3; view++)
            stroke_wall(self, view, &survey->courses[c]);
    canvas_outline(&self->canvas, wall);
    stroke_edges(self, network, THIN, INFINITY);
    canvas_fill(&self->canvas, axis);
    stroke_edges(self, network, 1.8, network->gap_count ? 0.5 : 0);
    canvas_fill(&self->canvas, unsupported);
    bool named_inlet = false;
    for (size_t p = 0; p < network->point_count; p++)
        named_inlet |= network->points[p].role == LF_INLET;
    for (int inlets = 0; inlets < 2; inlets++) {
        for (size_t p = 0; p < network->point_count; p++)
            if ((named_inlet ? network->points[p].role == LF_INLET : p == 0) == inlets)
                mark(self, network->points[p].position, inlets ? 4 : 2.6);
        canvas_fill(&self->canvas, inlets ? inlet : outlet);
    }
}

/* The patient's side that a direction points to most. */
static char side_of(const double direction[3], double sign)
{
    int k = fabs(direction[1]) > fabs(direction[0]);
    k = fabs(direction[2]) > fabs(direction[k]) ? 2 : k;
    return (sign * direction[k] > 0 ? "RAS" : "LPI")[k];
}

static void stroke_sides(overview *self, double weight)
{
    for (int view = 0; view < OVERVIEW_VIEWS; view++) {
        const lf_projection *p = view_of(self, view);
        for (int side = 0; side < 4; side++) {
            double sign = side % 2 ? 1 : -1, x = side < 2 ? sign : 0, y = side < 2 ? 0 : sign;
            dot at = {self->left[view] + p->width / 2.0 + x * (p->width / 2.0 - 12),
                      self->top[view] + p->height / 2.0 + y * (p->height / 2.0 - 13), weight};
            canvas_letter(&self->canvas, at, (char[]){side_of(side < 2 ? p->right : p->down, sign), 0});
        }
    }
}

static void stroke_scale(overview *self)
{
    double pixel = self->projections->views[0].pixel, decade = pow(10, floor(log10(150 * pixel)));
    double length = decade * (5 * decade <= 150 * pixel ? 5 : 2 * decade <= 150 * pixel ? 2 : 1);
    double y = self->canvas.height - FOOT / 2.0, end = 12 + length / pixel;
    lf_text words = {0};
    lf_text_print(&words, "%.*f mm", (int)lf_max(-round(log10(decade)), 0), length);
    canvas_stroke(&self->canvas, (dot){12, y, 1.2}, (dot){end, y, 1.2});
    canvas_letter(&self->canvas, (dot){end + 10 + 5.4 * (double)words.size, y, 0.8}, words.failed ? "" : words.at);
    free(words.at);
}

static bool lay_out(overview *self, bool flat)
{
    const lf_projection *views = self->projections->views;
    const int row = lf_imax(lf_imax(views[0].height, views[1].height), views[2].height), height = 2 * row + GAP + FOOT;
    int width = -GAP;
    for (int view = 0; view < 3; view++) {
        self->left[view] = self->left[view + 3] = width + GAP;
        self->top[view] = (row - views[view].height) / 2;
        self->top[view + 3] = self->top[view] + row + GAP;
        width += GAP + views[view].width;
    }
    self->greys = calloc((size_t)width, (size_t)height);
    if (!canvas_create(&self->canvas, width, height) || !self->greys)
        return false;
    for (int view = 0; view < OVERVIEW_VIEWS; view++) {
        const lf_projection *p = view_of(self, view);
        for (ptrdiff_t y = 0; y < p->height; y++)
            memcpy(&self->greys[(self->top[view] + y) * width + self->left[view]], &p->shades[y * p->width],
                   (size_t)p->width);
    }
    for (int i = 0; flat && i < width * height; i++)
        self->canvas.pixels[i] = (colour){self->greys[i], self->greys[i], self->greys[i], 255};
    return true;
}

lf_status overview_create(const lf_network *network, const lf_survey *survey, const lf_volume *volume, bool flat,
                          overview *self, lf_error *err)
{
    *self = (overview){0};
    LF_TRY(lf_projections_create(network, volume, WIDTH - 2 * GAP, HEIGHT, &self->projections, err));
    LF_TRY(lf_projections_create_whole(network, volume, WIDTH - 2 * GAP, HEIGHT, &self->whole, err));
    if (!lay_out(self, flat))
        return LF_NO_MEMORY(err);
    draw_network(self, network, survey);
    stroke_sides(self, 2.4);
    canvas_fill(&self->canvas, shadow);
    stroke_sides(self, 0.8);
    stroke_scale(self);
    canvas_fill(&self->canvas, lettering);
    return LF_OK;
}

void overview_free(overview *self)
{
    lf_projections_free(self->projections);
    lf_projections_free(self->whole);
    free(self->greys);
    canvas_free(&self->canvas);
}
