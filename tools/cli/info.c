/* lumenfit info */
#include "tools/cli/commands.h"
#include "tools/common/inputs.h"

#include "lib/base/roles.h"
#include "lib/base/shear.h"

#include <limits.h>
#include <string.h>

#define MAX_LISTED 200

static void print_grid(const lf_volume_layout *layout)
{
    lf_affine map = lf_affine_from_rows(layout->to_world);
    char letters[4] = "";
    double turn = 0;
    for (int k = 0; k < 3; k++) {
        lf_vec axis = lf_unit(map.column[k]);
        int main = fabs(axis.x) >= lf_max(fabs(axis.y), fabs(axis.z)) ? 0 : fabs(axis.y) >= fabs(axis.z) ? 1 : 2;
        letters[k] = (axis.v[main] > 0 ? "RAS" : "LPI")[main];
        turn = lf_max(turn, acos(lf_min(fabs(axis.v[main]), 1)) * 180 / LF_PI);
    }
    printf("spacing  %.6g x %.6g x %.6g mm\naxes     towards %s", lf_length(map.column[0]), lf_length(map.column[1]),
           lf_length(map.column[2]), letters);
    if (turn >= 0.05)
        printf(", oblique by %.1f degrees%s", turn, lf_is_sheared(layout->to_world) ? ", sheared" : "");
    for (int row = 0; row < 3; row++) {
        printf("\n%-8s", row ? "" : "to RAS");
        for (int k = 0; k < 4; k++)
            printf(" %13.8g", layout->to_world[row][k]);
    }
    putchar('\n');
}

static int describe_volume(const char *path, lf_volume **out)
{
    static const char *const types[] = {"uint8", "int8",   "uint16", "int16",   "uint32",
                                        "int32", "uint64", "int64",  "float32", "float64"};
    if (read_scan(path, out))
        return EXIT_FAILED;
    const lf_volume_layout *layout = lf_volume_get_layout(*out);
    long long frames = lf_volume_get_frames(*out);
    printf("file     %s\nformat   %s volume\n", path, lf_volume_get_format(*out));
    if (frames > 1)
        printf("frames   %lld: this is a 4-D series; choose one with --frame, from 0 to %lld\n", frames, frames - 1);
    printf("size     %lld x %lld x %lld voxels, %s\n", (long long)layout->size[0], (long long)layout->size[1],
           (long long)layout->size[2], types[layout->type]);
    print_grid(layout);
    double least, greatest;
    lf_volume_find_range(*out, &least, &greatest);
    printf("values   %.6g to %.6g", least, greatest);
    if (layout->slope != 1 || layout->intercept != 0)
        printf(" (stored with slope %.6g and intercept %.6g)", layout->slope, layout->intercept);
    putchar('\n');
    return EXIT_DONE;
}

static void print_voxel(const lf_volume *scan, const double position[3])
{
    const lf_volume_layout *layout = lf_volume_get_layout(scan);
    lf_affine to_world = lf_affine_from_rows(layout->to_world), to_index;
    lf_affine_invert(&to_world, &to_index);
    lf_vec index = lf_affine_apply(&to_index, lf_vec_load(position));
    bool inside = true;
    for (int k = 0; k < 3; k++)
        inside &= index.v[k] >= -0.5 && index.v[k] <= (double)layout->size[k] - 0.5;
    printf("  voxel %7.1f %7.1f %7.1f%s", index.x, index.y, index.z, inside ? "" : " (outside)");
}

static void print_points(const lf_network *network, const char *unit, const lf_volume *scan)
{
    printf("points   %zu, with %zu connections, shown in %s\n", network->point_count, network->connection_count, unit);
    for (const lf_point *p = network->points;
         p && p < network->points + network->point_count && p < network->points + MAX_LISTED; p++) {
        printf("%7u  %-8s %10.4f %10.4f %10.4f", p->id, lf_role_names[p->role], p->position[0], p->position[1],
               p->position[2]);
        if (scan)
            print_voxel(scan, p->position);
        fputs(p->label[0] ? "  " : "", stdout);
        for (const char *c = p->label; *c; c++) /* a label must not steer the terminal */
            putchar((unsigned char)*c < ' ' ? ' ' : *c);
        putchar('\n');
    }
    if (network->point_count > MAX_LISTED)
        printf("         and %zu more\n", network->point_count - MAX_LISTED);
}

static void print_fit(const lf_network *network)
{
    print_network(network);
    printf("model    %s\ngaps     %zu\n", network->model == LF_MODEL_PAPER ? "paper" : "disc", network->gap_count);
}

/* Without a scan, voxel indices are read against a grid that leaves them as they are. */
static int describe_points(const char *path, const lf_volume *scan)
{
    static const uint8_t voxels[8];
    lf_error err;
    lf_volume *plain;
    if (lf_volume_wrap(&(lf_volume_layout){.size = {2, 2, 2}, .to_world = {{1}, {0, 1}, {0, 0, 1}}}, voxels, &plain,
                       &err) != LF_OK)
        return fail("%s", err.message);
    lf_network *network;
    lf_network_source source;
    lf_network_options options = {.space = given_space(), .volume = scan ? scan : plain};
    lf_status status = lf_network_read_with(path, &options, &network, &source, &err);
    lf_volume_free(plain);
    if (status != LF_OK)
        return fail("%s", err.message);
    lf_space space = source.space ? source.space : options.space;
    printf("file     %s\nformat   %s\nspace    %s%s\n", path, source.format,
           source.space ? "" : "not stated; taken as ", space_name(space));
    if (network->vertex_count)
        print_fit(network);
    print_points(network, space == LF_SPACE_VOXEL && !scan ? "voxel indices" : "RAS millimetres", scan);
    lf_network_free(network);
    return EXIT_DONE;
}

static int run(int argc, const char **argv)
{
    struct poptOption table[] = {VOLUME_OPTIONS, SPACE_OPTION, POPT_TABLEEND};
    const char **paths = parse_arguments(&info_command, argc, argv, table, 1, INT_MAX);
    default_to_first_frame();
    lf_volume *scan = NULL;
    int code = EXIT_DONE;
    for (const char **path = paths; *path; path++) {
        fputs(path > paths ? "\n" : "", stdout);
        fflush(stdout);
        bool volume = lf_is_volume(*path);
        if (volume) {
            lf_volume_free(scan);
            scan = NULL;
        }
        code |= volume ? describe_volume(*path, &scan) : describe_points(*path, scan);
    }
    lf_volume_free(scan);
    return code;
}

const command info_command = {"info",
                              "FILE... [OPTION...]",
                              "Describe volumes, point files and networks",
                              "Points that follow a volume are also shown as its voxel indices.\n"
                              "\nExamples:\n"
                              "  lumenfit info scan.nrrd\n"
                              "  lumenfit info dicom/ --series 5\n"
                              "  lumenfit info scan.nii.gz points.csv --space lps\n",
                              run,
                              NULL};
