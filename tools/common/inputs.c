#include "tools/common/inputs.h"

#include "lib/base/text.h"
#include "lib/base/words.h"
#include "tools/common/outputs.h"

#include <stdlib.h>

enum { FRAME = 1, TRANSFORM, SPACE };

static long long frame = -1;
static lf_transform transform;
static lf_space space;
static const char *series;
static const char **points; /* ends in NULL, or is NULL */

/* popt calls this as it parses, so a mistake is reported before any work starts. */
static void take_option(poptContext context, enum poptCallbackReason reason, const struct poptOption *option,
                        const char *text, const void *data)
{
    (void)context, (void)reason, (void)data;
    char *end;
    bool known;
    if (option->val == FRAME) {
        frame = strtoll(text, &end, 10);
        known = end > text && !*end && frame >= 0;
    } else if (option->val == TRANSFORM) {
        transform = lf_is_one_of(text, "qform") ? LF_TRANSFORM_QFORM : LF_TRANSFORM_SFORM;
        known = lf_is_one_of(text, option->argDescrip);
    } else {
        space = lf_is_one_of(text, "ras") ? LF_SPACE_RAS : lf_is_one_of(text, "lps") ? LF_SPACE_LPS : LF_SPACE_VOXEL;
        known = lf_is_one_of(text, option->argDescrip);
    }
    if (!known) {
        fail("--%s %s: expected %s", option->longName, text,
             option->val == FRAME ? "a whole number from 0" : option->argDescrip);
        exit(EXIT_USAGE);
    }
}

#define CHECKED                                                                                                        \
    {                                                                                                                  \
        NULL, 0, POPT_ARG_CALLBACK, __extension__(void *) take_option, 0, NULL, NULL                                   \
    }

static struct poptOption checked_table[] = {
    CHECKED,
    {"frame", 0, POPT_ARG_STRING, NULL, FRAME, "which frame of a 4-D series, counted from 0", "N"},
    {"transform", 0, POPT_ARG_STRING, NULL, TRANSFORM, "which of a NIfTI file's two to trust (default: as 3D Slicer)",
     "qform|sform"},
    POPT_TABLEEND};

struct poptOption volume_table[] = {
    {"series", 0, POPT_ARG_STRING, &series, 0, "which series of a DICOM folder", "NUMBER|NAME"},
    {NULL, 0, POPT_ARG_INCLUDE_TABLE, checked_table, 0, NULL, NULL},
    POPT_TABLEEND};

struct poptOption space_table[] = {
    CHECKED,
    {"space", 0, POPT_ARG_STRING, NULL, SPACE, "of points that do not state theirs (default: ras)", "ras|lps|voxel"},
    POPT_TABLEEND};

struct poptOption point_table[] = {
    {"point", 0, POPT_ARG_ARGV, &points, 0, "a point, after those in POINTS; may be repeated", "X,Y,Z[,LABEL]"},
    SPACE_OPTION,
    POPT_TABLEEND};

static void list_series(void *list, const char *name, const int64_t size[3], int64_t frames)
{
    lf_text_print(list, "\n  %-40s %lld x %lld x %lld voxels", name, (long long)size[0], (long long)size[1],
                  (long long)size[2]);
    if (frames > 1)
        lf_text_print(list, ", %lld frames", (long long)frames);
}

static int read_with(const char *path, lf_volume_options options, lf_volume **out)
{
    lf_error err;
    lf_text list = {0};
    options.offer_series = list_series;
    options.user = &list;
    int code =
        lf_volume_read_with(path, &options, out, &err) ? fail("%s%s", err.message, list.at ? list.at : "") : EXIT_DONE;
    free(list.at);
    if (code == EXIT_DONE && lf_volume_get_warning(*out)[0])
        warn("%s: %s", path, lf_volume_get_warning(*out));
    return code == EXIT_DONE ? protect_sources(*out) : code;
}

int read_volume(const char *path, lf_volume **out)
{
    return read_with(path, lf_volume_defaults(), out);
}

void default_to_first_frame(void)
{
    frame = frame < 0 ? 0 : frame;
}

int read_scan(const char *path, lf_volume **out)
{
    lf_volume_options options = lf_volume_defaults();
    options.series = series;
    options.frame = frame;
    options.transform = transform;
    return read_with(path, options, out);
}

bool has_listed_points(void)
{
    return points;
}

lf_space given_space(void)
{
    return space;
}

const char *space_name(lf_space which)
{
    return which == LF_SPACE_LPS ? "LPS" : which == LF_SPACE_VOXEL ? "voxel indices" : "RAS";
}

static int read_listed(const char *path, const char *const *listed, const lf_volume *scan, lf_network **out)
{
    lf_error err;
    lf_network_source source;
    if (lf_network_read_with(path, &(lf_network_options){space, scan, listed}, out, &source, &err) != LF_OK)
        return fail("%s", err.message);
    if (space && !points && source.space && source.space != space && !(*out)->vertex_count)
        warn("%s: it says that its points are %s, so --space does not apply to it", path, space_name(source.space));
    return EXIT_DONE;
}

int read_points(const char *path, const lf_volume *scan, lf_network **out)
{
    return read_listed(path, NULL, scan, out);
}

int read_first_points(const char *path, const lf_volume *scan, lf_network **out)
{
    return read_listed(path, points, scan, out);
}
