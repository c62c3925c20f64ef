#include "host/trace/graft.h"

#define THIN 2.5 /* up to this radius, snapping has already brought an end to the axis */

/* Passes of [1 2 1] / 4. The radii get more, since they come from few scales. */
void lf_path_smooth(lf_path *path)
{
    for (int pass = 0; pass < 8; pass++) {
        lf_bead before = path->at[0];
        for (int i = 1; i + 1 < path->count; i++) {
            lf_bead here = path->at[i], after = path->at[i + 1];
            path->at[i].radius = (before.radius + 2 * here.radius + after.radius) / 4;
            if (pass < 3)
                path->at[i].at = lf_between(here.at, lf_between(before.at, after.at, 0.5), 0.5);
            before = here;
        }
    }
}

bool lf_in_lumen(lf_place place)
{
    return place.distance <= lf_max(place.radius, 1.5);
}

static bool on_axis(lf_place place)
{
    return place.distance <= lf_max(place.radius / 2, 1.1);
}

/* A node at a place on the graph: an end of its link if one is near, and `unclaimed` does not rule it out. */
static int node_at(lf_graph *graph, lf_place place, bool unclaimed)
{
    const lf_link *link = &graph->links.at[place.link];
    int end = place.t < 0.5 ? link->from : link->to;
    double away = lf_min(place.t, 1 - place.t) * lf_link_length(graph, link);
    if (away > lf_max(0.3 * place.radius, 0.5) || (unclaimed && graph->nodes.at[end].point))
        return lf_graph_split(graph, place.link, lf_clamp(place.t, 0.1, 0.9));
    return end;
}

bool lf_mark_place(lf_graph *graph, lf_place place, uint32_t point, lf_vec click)
{
    int node = node_at(graph, place, true);
    if (node >= 0) {
        graph->nodes.at[node].point = point;
        graph->nodes.at[node].click = click;
    }
    return node >= 0;
}

/* A path leaves a click for the vessel's axis before it follows it. This replaces that hook by the straight
 * continuation of what comes next, as far as the click, unless that is a thinner vessel already. Returns the new index
 * of the path's end. */
static int straighten_end(lf_path *path, int end, int other_end, lf_vec click)
{
    int way = other_end > end ? 1 : -1, near = end;
    double radius = 0;
    for (int i = end; i != other_end && abs(i - end) < 100; i += way)
        if (lf_distance(path->at[i].at, click) < 1.2 * path->at[i].radius + 3 &&
            abs(i - end) < 2 * path->at[i].radius + 4)
            radius = lf_max(radius, path->at[i].radius);

    while (near != other_end && lf_distance(path->at[near].at, click) < 1.5 * radius + 1)
        near += way;
    int far = near;
    while (far != other_end && lf_distance(path->at[far].at, path->at[near].at) < 0.7 * radius + 2)
        far += way;
    if (radius < THIN || far == near || near == end || path->at[far].radius < 0.6 * radius)
        return end;
    lf_vec outward = lf_unit(lf_sub(path->at[near].at, path->at[far].at));
    double length = lf_max(lf_dot(lf_sub(click, path->at[near].at), outward), 0.5);
    path->at[near - way] = (lf_bead){lf_step(path->at[near].at, outward, length), path->at[near].radius};
    return near - way;
}

static int add_bead(lf_graph *graph, lf_bead bead)
{
    return lf_graph_add_node(graph, (lf_node){.at = bead.at, .radius = bead.radius, .lumen = NAN, .active = true});
}

static int add_terminal(lf_graph *graph, lf_bead bead, lf_terminal terminal)
{
    int node = add_bead(graph, bead);
    if (node >= 0) {
        graph->nodes.at[node].point = terminal.point;
        graph->nodes.at[node].click = terminal.click;
    }
    return node;
}

/* The bead at which to split the chord from `first` to `last`, or -1 if it is good enough (Douglas and Peucker). */
static int choose_split(const lf_path *path, int first, int last, lf_coarseness coarseness)
{
    lf_vec a = path->at[first].at, b = path->at[last].at;
    double worst = 1, thinnest = INFINITY;
    int split = -1;
    for (int i = first + 1; i < last; i++) {
        lf_bead bead = path->at[i];
        double off = lf_distance(bead.at, lf_between(a, b, lf_nearest_on_segment(bead.at, a, b))) /
                     lf_max(coarseness.tolerance * bead.radius, 0.5);
        thinnest = lf_min(thinnest, bead.radius);
        if (off > worst) {
            worst = off;
            split = i;
        }
    }
    return split < 0 && lf_distance(a, b) > coarseness.longest * lf_max(thinnest, 2) ? (first + last) / 2 : split;
}

/* Links two nodes through a few of the beads between `first` and `last`. */
static bool link_beads(lf_graph *graph, const lf_path *path, int first, int last, int from, int to,
                       lf_coarseness coarseness)
{
    lf_ints pending = {0}; /* the far ends of the chords still to be laid */
    bool ok = from >= 0 && to >= 0 && LF_PUSH(pending, last);
    while (ok && pending.count) {
        int end = pending.at[pending.count - 1], split = choose_split(path, first, end, coarseness);
        if (split >= 0) {
            ok = LF_PUSH(pending, split);
            continue;
        }
        int node = --pending.count ? add_bead(graph, path->at[end]) : to;
        ok = node == from || lf_graph_add_link(graph, from, node);
        first = end;
        from = node;
    }
    if (ok)
        graph->nodes.at[to].active = true;
    free(pending.at);
    return ok;
}

/* The last bead on the graph's axis, going from `end` toward `other_end` while the path stays in the graph's lumen. */
static int find_departure(const lf_graph *graph, const lf_path *path, int end, int other_end)
{
    int way = other_end > end ? 1 : -1, departure = end;
    for (int i = end; i != other_end + way; i += way) {
        lf_place place = lf_graph_nearest(graph, path->at[i].at);
        if (!lf_in_lumen(place) && abs(i - end) > 3)
            break;
        departure = on_axis(place) ? i : departure;
    }
    return departure;
}

/* Within a wider vessel, a path has that vessel's radius and hurries along its axis. This carries the branch in as it
 * arrives instead: with its own radius and, if it is much the thinner, straight on to where it passes the axis. */
static void enter_parent(const lf_graph *graph, lf_path *path, int departure, int other_end)
{
    int way = other_end > departure ? 1 : -1, mouth = departure;
    lf_place parent = lf_graph_nearest(graph, path->at[departure].at);
    while (mouth != other_end && lf_graph_nearest(graph, path->at[mouth].at).distance < parent.radius + 1.5)
        mouth += way;
    int beyond = mouth;
    while (beyond != other_end &&
           lf_distance(path->at[beyond].at, path->at[mouth].at) < 2 * path->at[beyond].radius + 2)
        beyond += way;
    double radius = path->at[beyond].radius;
    for (int i = departure; i != beyond; i += way)
        path->at[i].radius = lf_min(path->at[i].radius, 1.2 * radius);
    if (beyond == mouth || radius > 0.4 * parent.radius)
        return;
    lf_vec start = path->at[mouth].at, inward = lf_unit(lf_sub(start, path->at[beyond].at)), fork = start;
    for (int step = 1; step <= 8; step++) {
        lf_vec next = lf_step(start, inward, step * parent.radius / 4);
        if (lf_graph_nearest(graph, next).distance < lf_graph_nearest(graph, fork).distance)
            fork = next;
    }
    parent = lf_graph_nearest(graph, fork);
    const lf_link *link = &graph->links.at[parent.link];
    fork = lf_between(graph->nodes.at[link->from].at, graph->nodes.at[link->to].at, parent.t);
    for (int i = departure; i != mouth; i += way)
        path->at[i].at = lf_between(fork, start, (double)(i - departure) / (mouth - departure));
}

/* The node at which a path meets the graph, after leaving out its beads from `end` to `departure`. */
static int find_fork(lf_graph *graph, const lf_path *path, int end, int departure, lf_terminal terminal)
{
    if (terminal.node < 0)
        return add_terminal(graph, path->at[departure], terminal);
    int node =
        departure == end ? terminal.node : node_at(graph, lf_graph_nearest(graph, path->at[departure].at), false);
    if (node >= 0)
        graph->nodes.at[node].active = true;
    return node;
}

bool lf_graft_between(lf_graph *graph, lf_path *path, lf_terminal head, lf_terminal tail, bool merge,
                      lf_coarseness coarseness)
{
    int end = path->count - 1, first = 0, last = end;
    if (merge && head.node >= 0)
        first = find_departure(graph, path, 0, end);
    if (merge && tail.node >= 0)
        last = find_departure(graph, path, end, 0);
    if (first >= last && (first > 0 || last < end)) { /* the graph has it all */
        lf_terminal fresh = head.node < 0 ? head : tail;
        return fresh.node >= 0 || lf_mark_place(graph, lf_graph_nearest(graph, fresh.click), fresh.point, fresh.click);
    }
    if (head.node < 0)
        first = straighten_end(path, first, last, head.click);
    if (tail.node < 0)
        last = straighten_end(path, last, first, tail.click);
    if (head.node >= 0 && first > 3)
        enter_parent(graph, path, first, last);
    if (tail.node >= 0 && last < end - 3)
        enter_parent(graph, path, last, first);
    int from = find_fork(graph, path, 0, first, head), to = find_fork(graph, path, end, last, tail);
    return link_beads(graph, path, first, last, from, to, coarseness);
}

bool lf_graft_branch(lf_graph *graph, lf_path *path, lf_terminal head, lf_terminal tail, lf_coarseness coarseness)
{
    int last = path->count - 1, first = last;
    lf_place place = lf_graph_nearest(graph, path->at[first].at);
    while (first > 0 && !on_axis(place)) {
        /* Beads nearer to this one than the graph is, less a margin for the widest lumen, cannot touch it. */
        lf_vec from = path->at[first--].at;
        while (first > 0 && lf_distance(path->at[first].at, from) < 0.5 * (place.distance - place.radius))
            first--;
        place = lf_graph_nearest(graph, path->at[first].at);
    }
    if (!on_axis(place) && head.node < 0 && head.point)
        return lf_graft_between(graph, path, head, tail, false, coarseness);
    enter_parent(graph, path, first, last);
    int fork = node_at(graph, lf_graph_nearest(graph, path->at[first].at), false);
    if (fork < 0)
        return false;
    graph->nodes.at[fork].active = true;
    last = straighten_end(path, last, first, tail.click);
    return link_beads(graph, path, first, last, fork, add_terminal(graph, path->at[last], tail), coarseness);
}
