#include "fuzz/harness.h"

#include <lumenfit/lumenfit.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void require(bool holds)
{
    if (!holds)
        abort();
}

void save_input(const char *path, const uint8_t *data, size_t size)
{
    remove(path); /* emptying a file in place makes some file systems flush it */
    FILE *file = fopen(path, "wb");
    require(file && fwrite(data, 1, size, file) == size && fclose(file) == 0);
}

void try_volume(const char *path, int64_t frame)
{
    lf_error err = {""};
    lf_volume *volume;
    if (lf_volume_read_with(path, &(lf_volume_options){.frame = frame}, &volume, &err) != LF_OK) {
        require(strlen(err.message) > strlen(path) + 2);
        return;
    }
    double least, greatest;
    lf_volume_find_range(volume, &least, &greatest); /* touches every voxel */
    require(!(least > greatest) && frame < lf_volume_get_frames(volume));
    lf_volume_free(volume);
}

static void check_points(const lf_network *network)
{
    require(network->point_count <= LF_MAX_POINTS);
    for (size_t p = 0; p < network->point_count; p++) {
        const lf_point *point = &network->points[p];
        require(lf_network_find_point(network, point->id) == point && memchr(point->label, 0, LF_LABEL_SIZE));
        require(isfinite(point->position[0]) && isfinite(point->position[1]) && isfinite(point->position[2]));
    }
    for (size_t e = 0; e < network->edge_count; e++)
        require(network->edges[e].from < network->vertex_count && network->edges[e].to < network->vertex_count);
}

void try_points(const char *path, const char *typed, unsigned space)
{
    static const uint8_t voxels[27] = {[13] = 100};
    static const lf_volume_layout layout = {.size = {3, 3, 3}, .to_world = {{0, 2, 0, -1}, {2, 0, 0, -1}, {0, 0, 3}}};
    lf_error err = {""};
    lf_volume *volume;
    lf_network *network;
    require(lf_volume_wrap(&layout, voxels, &volume, &err) == LF_OK);
    lf_network_options options = {(lf_space)(space % (LF_SPACE_VOXEL + 1)), volume, (const char *[]){typed, NULL}};
    if (lf_network_read_with(path, &options, &network, NULL, &err) == LF_OK) {
        check_points(network);
        lf_network_free(network);
    } else {
        require(err.message[0]);
    }
    lf_volume_free(volume);
}
