/* From links to the lines that a back end projects: frames, cylinders, bounding boxes and rivals. */
#include "host/fit/fit.h"

#define MIN_LENGTH 1e-3

static void store(lf_vec value, float out[3])
{
    for (int k = 0; k < 3; k++)
        out[k] = (float)value.v[k];
}

static lf_vec box_origin(const lf_image *image, const lf_line *line)
{
    return lf_affine_turn(&image->index_to_grid, lf_xyz(line->first[0], line->first[1], line->first[2]));
}

static lf_segment make_segment(const lf_graph *graph, const lf_link *link, lf_vec origin)
{
    lf_vec along = lf_link_vector(graph, link);
    lf_segment segment = {.length = (float)lf_max(lf_length(along), MIN_LENGTH)};
    store(lf_sub(graph->nodes.at[link->from].at, origin), segment.start);
    store(lf_unit(along), segment.axis);
    return segment;
}

/* How far past a node a line's cylinder must reach: not at all at a free end, far enough to fill the wedge outside a
 * bend, and fully at a furcation. */
static double overhang(const lf_graph *graph, int node, double outer)
{
    if (lf_degree(graph, node) != 2)
        return lf_degree(graph, node) == 1 ? 0 : outer;
    double cosine = lf_straightness(graph, node);
    return outer * (cosine > 0 ? sqrt(lf_max(1 - cosine * cosine, 0)) : 1) + 0.1;
}

static void bound_cylinder(const lf_image *image, const lf_frame *frame, lf_vec axis, double outer, lf_line *line)
{
    const lf_affine *to_index = &image->grid_to_index;
    lf_vec a = lf_affine_turn(to_index, lf_step(frame->start, axis, line->from));
    lf_vec b = lf_affine_turn(to_index, lf_step(frame->start, axis, line->to));
    lf_vec u = lf_affine_turn(to_index, frame->across[0]), v = lf_affine_turn(to_index, frame->across[1]);
    bool empty = false;
    for (int k = 0; k < 3; k++) {
        double reach = outer * sqrt(u.v[k] * u.v[k] + v.v[k] * v.v[k]), last = image->size[k] - 1;
        line->first[k] = (int)ceil(lf_clamp(lf_min(a.v[k], b.v[k]) - reach, 0, last));
        line->size[k] = lf_imin((int)floor(lf_clamp(lf_max(a.v[k], b.v[k]) + reach, -1, last)) - line->first[k] + 1,
                                1 << LF_BOX_BITS);
        empty |= line->size[k] <= 0;
    }
    for (int k = 0; empty && k < 3; k++)
        line->size[k] = 0;
}

/* From the axes of the ellipse that a voxel's covariance makes in the plane across the line. */
static void describe_voxel(const lf_image *image, const lf_frame *frame, lf_line *line)
{
    double uu = 0, uv = 0, vv = 0;
    for (int k = 0; k < 3; k++) {
        double u = lf_dot(image->index_to_grid.column[k], frame->across[0]),
               v = lf_dot(image->index_to_grid.column[k], frame->across[1]);
        uu += u * u;
        uv += u * v;
        vv += v * v;
    }
    double excess = sqrt(lf_square(uu - vv) + 4 * uv * uv);
    line->round = (float)sqrt((uu + vv - excess) / 2);
    line->smear[0] = (float)sqrt(lf_max(excess + uu - vv, 0) / 2);
    line->smear[1] = (float)copysign(sqrt(lf_max(excess - uu + vv, 0) / 2), uv);
}

static lf_line make_line(const lf_fit *fit, const lf_frame *frame)
{
    const lf_image *image = &fit->scan->image;
    const lf_link *link = &fit->graph->links.at[frame->link];
    lf_span span = fit->spans.at[frame->link];
    lf_line line = {.from = (float)-overhang(fit->graph, link->from, span.outer),
                    .to = (float)(lf_distance(frame->start, frame->end) + overhang(fit->graph, link->to, span.outer)),
                    .inner2 = (float)lf_square(span.inner),
                    .outer2 = (float)lf_square(span.outer)};
    bound_cylinder(image, frame, lf_unit(lf_sub(frame->end, frame->start)), span.outer, &line);
    line.segment = make_segment(fit->graph, link, box_origin(image, &line));
    store(frame->across[0], line.across[0]);
    store(frame->across[1], line.across[1]);
    for (int k = 0; k < 3; k++)
        store(image->index_to_grid.column[k], line.step[k]);
    describe_voxel(image, frame, &line);
    return line;
}

/* Frames are carried along each chain without twisting, so that a sector keeps its side of the vessel. */
static bool make_lines(lf_fit *fit)
{
    const lf_graph *graph = fit->graph;
    fit->frames.count = fit->lines.count = 0;
    for (int l = 0; l < graph->links.count; l++) {
        const lf_link *link = &graph->links.at[l];
        const lf_node *from = &graph->nodes.at[link->from], *to = &graph->nodes.at[link->to];
        fit->counts.at[l] = from->active || to->active ? fit->frames.count : -1;
        if (fit->counts.at[l] < 0)
            continue;
        lf_vec axis = lf_unit(lf_sub(to->at, from->at));
        lf_vec carried =
            fit->frames.count ? lf_across(fit->frames.at[fit->frames.count - 1].across[0], axis) : lf_xyz(0, 0, 0);
        lf_vec u = lf_length(carried) > 0.1 ? lf_unit(carried) : lf_normal_to(axis);
        lf_frame frame = {l, from->at, to->at, {u, lf_cross(axis, u)}, 0, false};
        if (!LF_PUSH(fit->frames, frame) || !LF_PUSH(fit->lines, make_line(fit, &frame)))
            return false;
    }
    return true;
}

/* Whether two links follow one another without a furcation between, and run roughly the same way. */
static bool in_one_run(const lf_graph *graph, int a, int b)
{
    int first = lf_imin(a, b), last = lf_imax(a, b);
    const lf_link *links = graph->links.at;
    for (int l = first; l < last; l++)
        if (links[l].to != links[l + 1].from || lf_degree(graph, links[l].to) != 2)
            return false;
    return last == first + 1 ||
           lf_dot(lf_unit(lf_link_vector(graph, &links[first])), lf_unit(lf_link_vector(graph, &links[last]))) > 0.5;
}

/* Within a run only the next link can compete. Otherwise any can whose cylinder might meet this one's. */
static bool are_rivals(const lf_fit *fit, int a, int b)
{
    const lf_graph *graph = fit->graph;
    const lf_link *p = &graph->links.at[a], *q = &graph->links.at[b];
    lf_vec along_p = lf_link_vector(graph, p), along_q = lf_link_vector(graph, q);
    lf_vec apart =
        lf_step(lf_sub(graph->nodes.at[p->from].at, graph->nodes.at[q->from].at), lf_sub(along_p, along_q), 0.5);
    double reach = fit->spans.at[a].outer + fit->spans.at[b].outer;
    if (lf_dot(apart, apart) > 2 * reach * reach + lf_dot(along_p, along_p) + lf_dot(along_q, along_q))
        return false;
    if (lf_length(apart) > reach + (lf_length(along_p) + lf_length(along_q)) / 2)
        return false;
    return abs(a - b) == 1 || !in_one_run(graph, a, b);
}

static int by_low_end(const void *a, const void *b)
{
    const lf_extent *p = a, *q = b;
    return p->low != q->low ? (p->low > q->low) - (p->low < q->low) : p->link - q->link;
}

/* Lists the links that come near a projected one, in the order in which they start along the longest axis. */
static bool list_extents(lf_fit *fit)
{
    const lf_graph *graph = fit->graph;
    lf_vec low = lf_xyz(INFINITY, INFINITY, INFINITY), high = lf_scale(low, -1);
    LF_EACH (const lf_frame, frame, fit->frames)
        for (int k = 0; k < 3; k++) {
            low.v[k] = lf_min(low.v[k], lf_min(frame->start.v[k], frame->end.v[k]) - fit->spans.at[frame->link].outer);
            high.v[k] =
                lf_max(high.v[k], lf_max(frame->start.v[k], frame->end.v[k]) + fit->spans.at[frame->link].outer);
        }
    lf_vec size = lf_sub(high, low);
    int axis = size.x >= size.y && size.x >= size.z ? 0 : size.y >= size.z ? 1 : 2;
    fit->extents.count = 0;
    for (int l = 0; l < graph->links.count; l++) {
        lf_vec a = graph->nodes.at[graph->links.at[l].from].at, b = graph->nodes.at[graph->links.at[l].to].at;
        double outer = fit->spans.at[l].outer;
        bool near = true;
        for (int k = 0; k < 3; k++)
            near &= lf_min(a.v[k], b.v[k]) - outer <= high.v[k] && lf_max(a.v[k], b.v[k]) + outer >= low.v[k];
        if (near && !LF_PUSH(fit->extents, (lf_extent){lf_min(a.v[axis], b.v[axis]) - outer,
                                                       lf_max(a.v[axis], b.v[axis]) + outer, l}))
            return false;
    }
    if (fit->extents.count)
        qsort(fit->extents.at, (size_t)fit->extents.count, sizeof *fit->extents.at, by_low_end);
    return true;
}

static bool pair_up(lf_fit *fit, int link, int rival)
{
    int line = fit->counts.at[link];
    if (line >= 0)
        fit->lines.at[line].rival_count++;
    return line < 0 || LF_PUSH(fit->pairings, (lf_pairing){line, rival});
}

static bool find_pairings(lf_fit *fit)
{
    const lf_extent *end = fit->extents.at + fit->extents.count;
    fit->pairings.count = 0;
    LF_EACH (const lf_extent, a, fit->extents)
        for (const lf_extent *b = a + 1; b < end && b->low <= a->high; b++)
            if ((fit->counts.at[a->link] >= 0 || fit->counts.at[b->link] >= 0) && are_rivals(fit, a->link, b->link) &&
                !(pair_up(fit, a->link, b->link) && pair_up(fit, b->link, a->link)))
                return false;
    return true;
}

/* Between branches the lead makes squared distances compare as the walls do. The lower link gets a little more, or
 * rounding would decide who takes the wedge outside a bend, where both are equally near. */
static float lead_of(const lf_fit *fit, int link, int rival)
{
    lf_span own = fit->spans.at[link], other = fit->spans.at[rival];
    double tie = 1e-5 * (100 + lf_square(own.outer) + lf_square(other.outer));
    bool next = abs(link - rival) == 1 && in_one_run(fit->graph, link, rival);
    return (float)((next ? 0 : lf_square(other.radius) - lf_square(own.radius)) + (rival < link ? tie : -tie));
}

static bool make_rivals(lf_fit *fit)
{
    if (!list_extents(fit) || !find_pairings(fit) || !LF_RESIZE(fit->rivals, fit->pairings.count))
        return false;
    int rivals = 0;
    int64_t chunks = 0;
    LF_EACH (lf_line, line, fit->lines) {
        line->first_rival = rivals;
        line->first_chunk = (int)chunks;
        rivals += line->rival_count;
        chunks += lf_chunk_count(line);
        line->rival_count = 0;
    }
    LF_EACH (const lf_pairing, pairing, fit->pairings) {
        lf_line *line = &fit->lines.at[pairing->line];
        fit->rivals.at[line->first_rival + line->rival_count++] = (lf_rival){
            make_segment(fit->graph, &fit->graph->links.at[pairing->link], box_origin(&fit->scan->image, line)),
            lead_of(fit, fit->frames.at[pairing->line].link, pairing->link)};
    }
    return chunks < INT32_MAX;
}

static bool number_blocks(lf_fit *fit)
{
    lf_graph *graph = fit->graph;
    if (!LF_ZEROS(fit->blocks, graph->nodes.count) || !LF_RESERVE(fit->involved, graph->nodes.count))
        return false;
    LF_EACH (const lf_frame, frame, fit->frames)
        fit->blocks.at[graph->links.at[frame->link].from] = fit->blocks.at[graph->links.at[frame->link].to] = 1;
    fit->block_count = 1;
    fit->involved.count = 0;
    for (int n = 0; n < graph->nodes.count; n++) {
        if (fit->blocks.at[n])
            fit->involved.at[fit->involved.count++] = n;
        fit->blocks.at[n] = graph->nodes.at[n].active ? fit->block_count++ : -1;
        if (graph->nodes.at[n].active)
            graph->nodes.at[n].support = NAN;
    }
    return true;
}

/* Meanwhile `counts` holds each link's line, or -1. */
bool lf_fit_frame(lf_fit *fit)
{
    return LF_RESIZE(fit->counts, fit->graph->links.count) && LF_COPY(fit->earlier, fit->graph->nodes) &&
           make_lines(fit) && number_blocks(fit) && make_rivals(fit);
}
