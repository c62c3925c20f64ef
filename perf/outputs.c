/* Every answer that is made from a network, beside the extraction of that network. */
#include "bench.h"
#include "lib/base/clock.h"
#include "tools/output/nascet.h"

#include <string.h>
#include <unistd.h>

static lf_error err;

static void record_beside(const input *in, const char *what, const char *ending, double seconds, double extraction)
{
    char name[128];
    snprintf(name, sizeof name, "%s%s", what, ending);
    record(in->name, name, 1e3 * seconds, seconds > extraction ? "ms, longer than the extraction" : "ms");
}

static double time_update(const results *from, const lf_network *points, lf_extractor **extractor)
{
    double start = lf_now();
    lf_extractor_free(*extractor);
    check(lf_extractor_create(from->volume, from->device, NULL, extractor, &err), &err);
    check(lf_extractor_load(*extractor, points, &err), &err);
    check(lf_extractor_update(*extractor, &err), &err);
    return lf_now() - start;
}

/* Each time includes the survey, where the output needs one, and writing the file. */
static double time_output(const settings *s, results *from, const output_kind *kind, const char *path)
{
    double times[MAX_REPEATS];
    for (int r = 0; r < s->repeats; r++) {
        results_forget(from);
        unlink(path);
        double start = lf_now();
        check(write_output(from, kind, path, &err), &err);
        times[r] = lf_now() - start;
    }
    return lf_quantile(times, s->repeats, 0.5);
}

static void bench_comparisons(const input *in, const results *from, double update)
{
    lf_comparison *comparison;
    lf_volume *masks[2];
    lf_mask_score score;
    double start = lf_now();
    check(lf_compare_paths(from->network, from->network, &comparison, &err), &err);
    record_beside(in, "library: compare two networks", "", lf_now() - start, update);
    for (int m = 0; m < 2; m++)
        check(lf_mask_create(from->network, from->volume, m ? LF_MASK_BINARY : LF_MASK_PARTIAL, from->device, &masks[m],
                             &err),
              &err);
    start = lf_now();
    check(lf_compare_masks(masks[0], masks[1], &score, &err), &err);
    record_beside(in, "library: compare two masks", "", lf_now() - start, update);
    lf_comparison_free(comparison);
    lf_volume_free(masks[0]);
    lf_volume_free(masks[1]);
}

static void bench_commands(const settings *s, const input *in, const char *network)
{
    static const char *const endings[] = {".stl", ".nii.gz", ".png", ".html"};
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/again.json", s->folder);
    double extraction =
        time_command(s, (const char *[]){s->command, "extract", in->volume, in->points, "-o", path, NULL});
    unlink(path);
    record_beside(in, "command: measure", "", time_command(s, (const char *[]){s->command, "measure", network, NULL}),
                  extraction);
    record_beside(in, "command: stenosis --volume", "",
                  time_command(s, (const char *[]){s->command, "stenosis", network, "-v", in->volume, NULL}),
                  extraction);
    record_beside(in, "command: compare", "",
                  time_command(s, (const char *[]){s->command, "compare", network, network, NULL}), extraction);
    for (int e = 0; e < LF_COUNT(endings); e++) {
        snprintf(path, sizeof path, "%s/x%s", s->folder, endings[e]);
        record_beside(
            in, "command: export --volume -o x", endings[e],
            time_command(s, (const char *[]){s->command, "export", network, "-v", in->volume, "-o", path, NULL}),
            extraction);
        unlink(path);
    }
}

void bench_outputs(const settings *s, const input *in)
{
    lf_volume *volume;
    lf_network *points;
    lf_extractor *extractor = NULL;
    results from = {0};
    char path[PATH_MAX];
    double times[MAX_REPEATS];
    check(lf_volume_read(in->volume, &volume, &err), &err);
    check(lf_network_read(in->points, &points, &err), &err);
    check(lf_device_open(s->device, &from.device, &err), &err);
    from.volume = volume;
    for (int r = -1; r < s->repeats; r++)
        times[r < 0 ? 0 : r] = time_update(&from, points, &extractor);
    const double update = lf_quantile(times, s->repeats, 0.5);
    from.network = lf_extractor_get_network(extractor);
    const output_kind *kind;
    for (size_t k = 0; (kind = output_kind_at(k)); k++) {
        snprintf(path, sizeof path, "%s/x%s", s->folder, kind->ending);
        if (!strstr(kind->ending, "nascet") || results_carotid(&from, NULL) == LF_OK)
            record_beside(in, "library: x", kind->ending, time_output(s, &from, kind, path), update);
        unlink(path);
    }
    bench_comparisons(in, &from, update);
    snprintf(path, sizeof path, "%s/network.json", s->folder);
    check(lf_network_write(from.network, path, &err), &err);
    bench_commands(s, in, path);
    unlink(path);
    results_forget(&from);
    lf_extractor_free(extractor);
    lf_device_close(from.device);
    lf_network_free(points);
    lf_volume_free(volume);
}
