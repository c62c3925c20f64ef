/* What the user sees during and after an extraction. */

#include "lib/base/clock.h"
#include "tools/common/command.h"

#include <math.h>
#include <stdio.h>
#include <unistd.h>

bool show_progress(void *bar, const char *stage, double fraction)
{
    static const char full[] = "##############################";
    const int width = (int)sizeof full - 1;
    progress_bar *state = bar;
    double now = lf_now();
    if (now > state->start + 0.5 && now > state->drawn + 0.1 && isatty(STDERR_FILENO)) {
        fprintf(stderr, "\r[%-*.*s] %s\033[K", width, (int)(fraction * width), full, stage);
        state->drawn = now;
    }
    return true;
}

void clear_progress(progress_bar *bar)
{
    if (bar->drawn > 0)
        fputs("\r\033[K", stderr);
    bar->drawn = 0;
}

void print_network(const lf_network *network)
{
    double length = 0, least = INFINITY, greatest = 0;
    size_t unresolved = 0;
    for (size_t b = 0; b < network->branch_count; b++)
        length += network->branches[b].length;
    for (size_t v = 0; v < network->vertex_count; v++) {
        least = fmin(least, network->vertices[v].radius);
        greatest = fmax(greatest, network->vertices[v].radius);
        unresolved += network->vertices[v].unresolved;
    }
    printf("network  %zu branch%s, %zu vertices, %.5g mm long, radii %.3g to %.3g mm\n", network->branch_count,
           network->branch_count == 1 ? "" : "es", network->vertex_count, length, least, greatest);
    if (unresolved)
        printf("         the radius is below the scan's resolution at %zu of the vertices\n", unresolved);
}

void print_summary(const lf_network *network, const lf_device *device, double seconds)
{
    print_network(network);
    const lf_imaging *imaging = &network->imaging;
    printf("scan     lumen %.4g, background %.4g, noise %.3g", imaging->lumen, imaging->background, imaging->noise);
    if (imaging->blur > 0)
        printf(", blur %.2g mm", imaging->blur);
    printf("\ndevice   %s\ntime     %.3f s\n", lf_device_get_info(device)->name, seconds);
}

/* Prints `point 2 ("ICA")` for a vertex that stands for a point, and otherwise "a furcation". */
static void print_end(const lf_network *network, uint32_t vertex)
{
    const lf_point *point = lf_network_find_point(network, network->vertices[vertex].point);
    if (!point)
        fputs("a furcation", stderr);
    else
        fprintf(stderr, point->label[0] ? "point %u (\"%s\")" : "point %u%s", point->id, point->label);
}

int report_gaps(const lf_network *network)
{
    fflush(stdout);
    for (const lf_gap *gap = network->gaps; gap < network->gaps + network->gap_count; gap++) {
        const lf_branch *branch = network->branches;
        while (branch->id != gap->branch)
            branch++;
        fprintf(stderr, "lumenfit: warning: branch %u, from ", branch->id);
        print_end(network, network->edges[branch->first_edge].from);
        fputs(" to ", stderr);
        print_end(network, network->edges[branch->first_edge + branch->edge_count - 1].to);
        fprintf(stderr, ", has no support in the image for %.3g mm round RAS (%.5g, %.5g, %.5g)\n", gap->length,
                gap->position[0], gap->position[1], gap->position[2]);
    }
    if (!network->gap_count)
        return EXIT_DONE;
    fputs(
        "lumenfit: look at the scan there. If the vessel takes another way, add an anchor on it near that place; if a\n"
        "point misses its vessel, move it. Otherwise the vessel is closed, or the points lie in separate vessels.\n",
        stderr);
    return EXIT_UNSUPPORTED;
}
