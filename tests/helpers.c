#include "tests/helpers.h"

#include "lib/base/file.h"

#include <sys/wait.h>

lf_error err;

void give_up(const char *what, const char *file, unsigned line)
{
    printf("\n    %s:%u: the last error was: %s\n", file, line, err.message);
    CU_assertImplementation(CU_FALSE, line, what, file, "", CU_TRUE);
    abort();
}

void expect_text(const char *text, const char *words, const char *file, unsigned line)
{
    if (!strstr(text, words))
        printf("\n    %s:%u: got: %s\n", file, line, text);
    CU_assertImplementation(strstr(text, words) != NULL, line, words, file, "", CU_FALSE);
}

void expect_at_most(double value, double limit, const char *what, const char *file, unsigned line)
{
    if (!(value <= limit))
        printf("\n    %s:%u: %s is %g, over %g\n", file, line, what, value, limit);
    CU_assertImplementation(value <= limit, line, what, file, "", CU_FALSE);
}

static lf_device *devices[2];

lf_device *opencl(void)
{
    if (!devices[0])
        MUST(lf_device_open(LF_DEVICE_AUTO, &devices[0], &err));
    REQUIRE(lf_device_get_info(devices[0])->index != LF_DEVICE_REFERENCE);
    return devices[0];
}

lf_device *reference(void)
{
    if (!devices[1])
        MUST(lf_device_open(LF_DEVICE_REFERENCE, &devices[1], &err));
    return devices[1];
}

void close_devices(void)
{
    lf_device_close(devices[0]);
    lf_device_close(devices[1]);
}

void write_text(const char *path, const char *text)
{
    MUST(lf_file_write(path, text, strlen(text), &err));
}

const char *read_text(const char *path)
{
    static char text[1 << 20];
    FILE *file = fopen(path, "rb");
    text[file ? fread(text, 1, sizeof text - 1, file) : 0] = 0;
    if (file)
        fclose(file);
    return text;
}

void expect_run(const char *script, int code, const char *words, const char *file, unsigned line)
{
    char whole[4096];
    snprintf(whole, sizeof whole, "lumenfit() { '%s' \"$@\"; }; (%s) >output 2>&1", LUMENFIT_COMMAND, script);
    int status = system(whole); /* NOLINT(cert-env33-c): the scripts are the tests' constants */
    expect_at_most(abs((WIFEXITED(status) ? WEXITSTATUS(status) : -1) - code), 0, script, file, line);
    expect_text(read_text("output"), words, file, line);
}

lf_phantom make_phantom(const char *kind, uint64_t seed)
{
    lf_phantom_options options = lf_phantom_defaults();
    options.seed = seed;
    lf_phantom phantom;
    MUST(lf_phantom_create(kind, &options, &phantom, &err));
    return phantom;
}

lf_extractor *extract(const lf_volume *volume, const lf_network *points, const lf_options *options)
{
    lf_extractor *extractor;
    MUST(lf_extractor_create(volume, opencl(), options, &extractor, &err));
    MUST(lf_extractor_load(extractor, points, &err));
    MUST(lf_extractor_update(extractor, &err));
    check_network(lf_extractor_get_network(extractor));
    return extractor;
}

lf_score score_of(const lf_extractor *extractor, const lf_network *truth)
{
    lf_score score;
    MUST(lf_network_compare(lf_extractor_get_network(extractor), truth, &score, &err));
    return score;
}

static void check_branches(const lf_network *network)
{
    uint32_t next = 0;
    for (const lf_branch *branch = network->branches; branch < network->branches + network->branch_count; branch++) {
        REQUIRE(branch->id && branch->first_edge == next && branch->edge_count);
        for (const lf_branch *other = network->branches; other < branch; other++)
            CU_ASSERT(other->id != branch->id);
        next += branch->edge_count;
        for (uint32_t e = branch->first_edge + 1; e < next; e++)
            CU_ASSERT(network->edges[e].from == network->edges[e - 1].to);
    }
    CU_ASSERT(next == network->edge_count);
}

void check_network(const lf_network *network)
{
    check_branches(network);
    for (const lf_edge *edge = network->edges; edge < network->edges + network->edge_count; edge++)
        REQUIRE(edge->from != edge->to && edge->from < network->vertex_count && edge->to < network->vertex_count);
    size_t standing = 0;
    for (const lf_vertex *v = network->vertices; v < network->vertices + network->vertex_count; v++) {
        CU_ASSERT(isfinite(lf_length(lf_vec_load(v->position)) + v->lumen + v->background + v->radius));
        CU_ASSERT(v->radius > 0 && v->support >= 0 && v->support <= 1);
        standing += v->point != 0;
    }
    CU_ASSERT(standing == network->point_count);
    for (const lf_point *point = network->points; point < network->points + network->point_count; point++) {
        double miss = lf_distance(lf_vec_load(vertex_of(network, point->id)->position), lf_vec_load(point->position));
        CU_ASSERT(point->role != LF_ANCHOR || miss == 0);
    }
}

void expect_fit(const lf_extractor *extractor, const lf_network *truth, double centre, double radius, const char *file,
                unsigned line)
{
    lf_score score = score_of(extractor, truth);
    check_network(lf_extractor_get_network(extractor));
    expect_at_most(score.centre_mean, centre, "the centre error", file, line);
    expect_at_most(score.radius_mean, radius, "the radius error", file, line);
    expect_at_most(score.missed, 0, "the missed share", file, line);
    expect_at_most(score.topology, 0, "the error of topology", file, line);
    expect_at_most((double)lf_extractor_get_network(extractor)->gap_count, 0, "the number of gaps", file, line);
}

const lf_vertex *vertex_of(const lf_network *network, uint32_t point)
{
    size_t v = 0;
    while (v < network->vertex_count && network->vertices[v].point != point)
        v++;
    REQUIRE(v < network->vertex_count);
    return &network->vertices[v];
}

const lf_vertex *along_branch(const lf_network *network, size_t branch, double share)
{
    const lf_branch *b = &network->branches[branch];
    return &network->vertices[network->edges[b->first_edge + (uint32_t)(share * (b->edge_count - 1))].to];
}
