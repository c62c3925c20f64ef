/* What the viewer adds to an update: from sending a click to holding the reply, less the library's own time.
 *     viewer VOLUME POINTS */
#include "lib/base/clock.h"
#include "lib/base/random.h"
#include "perf/check.h"
#include "tests/client.h"

#include <lumenfit/measure.h>
#include <signal.h>
#include <unistd.h>

#define CLICKS 100

typedef struct {
    double update[CLICKS], extra[CLICKS], saving[CLICKS], branch[CLICKS];
} timings;

static client viewer;

static void expect_reply(int status)
{
    if (status != 200) {
        fprintf(stderr, "the viewer answered %d: %s\n", status, viewer.body);
        stop_viewer(&viewer, SIGTERM);
        exit(1);
    }
}

static double lap(double *mark)
{
    double start = *mark;
    *mark = lf_now();
    return *mark - start;
}

/* Adds an anchor somewhere on the network, asks for what the page asks next, and takes the anchor back. */
static void click(const lf_network *network, lf_random *random, timings *times, int number)
{
    const lf_branch *branch = &network->branches[lf_random_bits(random) % network->branch_count];
    lf_edge edge = network->edges[branch->first_edge + lf_random_bits(random) % branch->edge_count];
    lf_vec place = lf_between(lf_vec_load(network->vertices[edge.from].position),
                              lf_vec_load(network->vertices[edge.to].position), 0.5);
    double mark = lf_now();
    expect_reply(edit_at(&viewer, "\"action\": \"add\", \"role\": \"anchor\"", place.v));
    times->update[number] = json_number_value(json_object_get(viewer.head, "seconds"));
    times->extra[number] = lap(&mark) - times->update[number];
    expect_reply(ask_viewer(&viewer, "saved", "{}"));
    times->saving[number] = lap(&mark);
    expect_reply(ask_viewer(&viewer, "branch", "{\"branch\": %u}", branch->id));
    times->branch[number] = lap(&mark);
    expect_reply(ask_viewer(&viewer, "edit", "{\"action\": \"undo\"}"));
    expect_reply(ask_viewer(&viewer, "saved", "{}"));
}

static void print_row(const char *what, double *seconds)
{
    printf("%-36s%8.2f%8.2f%8.2f\n", what, 1e3 * lf_quantile(seconds, CLICKS, 0.5),
           1e3 * lf_quantile(seconds, CLICKS, 0.95), 1e3 * lf_quantile(seconds, CLICKS, 1));
}

int main(int argc, char **argv)
{
    if (argc != 3) {
        fputs("usage: viewer VOLUME POINTS\n", stderr);
        return 2;
    }
    setenv("VOLUME", argv[1], 1);
    setenv("POINTS", argv[2], 1);
    if (!start_viewer(&viewer, "\"$VOLUME\" \"$POINTS\""))
        return 1;
    lf_error err;
    lf_network *network;
    lf_random random = {1};
    timings times;
    check(lf_network_read(viewer.path, &network, &err), &err);
    check(lf_network_check(network, NULL, &err), &err);
    for (int number = 0; number < CLICKS; number++)
        click(network, &random, &times, number);
    stop_viewer(&viewer, SIGTERM);
    unlink(viewer.path);
    printf("%d anchors on %zu vertices\n%-36s%8s%8s%8s\n", CLICKS, network->vertex_count, "ms", "median", "95 %",
           "worst");
    print_row("the update", times.update);
    print_row("click to reply, over the update", times.extra);
    print_row("then saving", times.saving);
    print_row("then the chosen branch", times.branch);
    lf_network_free(network);
    return 0;
}
