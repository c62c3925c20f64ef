#include "tests/dicom.h"

#include "lib/base/text.h"
#include "lib/base/vec.h"
#include "tests/helpers.h"

#include <sys/stat.h>

/* In explicit little-endian form. */
static void put(lf_text *file, uint32_t tag, const char *kind, const void *value, size_t size)
{
    const uint16_t name[] = {(uint16_t)(tag >> 16), (uint16_t)tag};
    const uint32_t even = (uint32_t)(size + size % 2);
    lf_text_bytes(file, name, sizeof name);
    lf_text_put(file, kind);
    const bool wide = kind[0] == 'O' || kind[1] == 'Q';
    if (wide)
        lf_text_bytes(file, "\0", 2);
    lf_text_bytes(file, &even, wide ? 4 : 2);
    lf_text_bytes(file, value, size);
    lf_text_bytes(file, kind[0] == 'U' ? "" : " ", size % 2);
}

#define PUT(tag, kind, ...) put(file, tag, kind, text, (size_t)snprintf(text, sizeof text, __VA_ARGS__))
#define PUT_SHORT(tag, value) put(file, tag, "US", &(uint16_t){(uint16_t)(value)}, 2)
#define AS_LPS(v) -(v).x, -(v).y, (v).z

/* A sequence of these items, which it frees. */
static void put_sequence(lf_text *file, uint32_t tag, lf_text *items, int count)
{
    lf_text all = {0};
    for (int i = 0; i < count; i++) {
        lf_text_bytes(&all, (uint32_t[]){0xe000fffe, (uint32_t)items[i].size}, 8);
        lf_text_bytes(&all, items[i].at, items[i].size);
        free(items[i].at);
    }
    put(file, tag, "SQ", all.at, all.size);
    free(all.at);
}

static void put_position(lf_text *file, const lf_volume *volume, double slice, double aside)
{
    const lf_affine map = lf_affine_from_rows(lf_volume_get_layout(volume)->to_world);
    const lf_vec at = lf_step(lf_step(map.origin, map.column[2], slice), map.column[0], aside);
    char text[256];
    PUT(0x00200032, "DS", "%f\\%f\\%f", AS_LPS(at));
}

/* The frames' own positions, last slice first. */
static void put_frames(lf_text *file, const lf_volume *volume, int slices)
{
    lf_text frames[64] = {{0}};
    REQUIRE(slices <= LF_COUNT(frames));
    for (int f = 0; f < slices; f++) {
        lf_text position = {0};
        put_position(&position, volume, slices - 1 - f, 0);
        put_sequence(&frames[f], 0x00209113, &position, 1);
    }
    put_sequence(file, 0x52009230, frames, slices);
}

static void put_pixels(lf_text *file, const lf_volume *volume, const dicom_image *image, int side)
{
    const int64_t *size = lf_volume_get_layout(volume)->size;
    const int16_t *voxels = lf_volume_get_voxels(volume);
    lf_text pixels = {0};
    for (int64_t f = 0; f < (image->form == ENHANCED ? size[2] : 1); f++)
        for (int64_t y = 0; y < side * size[1]; y++)
            for (int64_t x = 0; x < side * size[0]; x++) {
                const int64_t z = image->form == ENHANCED ? size[2] - 1 - f
                                  : image->form == MOSAIC ? y / size[1] * side + x / size[0]
                                                          : image->slice;
                const int grey = z < size[2] ? voxels[(z * size[1] + y % size[1]) * size[0] + x % size[0]] : 0;
                const int stored = grey - image->intercept + image->brighter;
                lf_text_bytes(&pixels, &(uint16_t){(uint16_t)(image->overlaid ? stored ^ 0x8000 : stored)}, 2);
            }
    put(file, 0x7fe00010, "OW", pixels.at, pixels.size);
    free(pixels.at);
}

static void put_identity(lf_text *file, const dicom_image *image)
{
    char text[256] = "";
    lf_text_bytes(file, text, 128);
    lf_text_put(file, "DICM");
    PUT(0x00020010, "UI", "%s", image->syntax ? image->syntax : "1.2.840.10008.1.2.1");
    PUT(0x00080008, "CS", "ORIGINAL\\PRIMARY\\%s", image->form == MOSAIC ? "MOSAIC" : image->phase ? "P" : "AXIAL");
    PUT(0x00080016, "UI", "1.2.840.10008.5.1.4.1.1.2");
    PUT(0x00080018, "UI", "2.25.%d.%d", image->series, image->instance);
    PUT(0x00080060, "CS", "CT");
    PUT(0x0008103e, "LO", "%s", image->description ? image->description : "");
}

void save_dicom_image(const lf_volume *volume, const dicom_image *image, const char *path)
{
    const lf_volume_layout *layout = lf_volume_get_layout(volume);
    const lf_affine map = lf_affine_from_rows(layout->to_world);
    const int slices = (int)layout->size[2], side = image->form == MOSAIC ? (int)ceil(sqrt(slices)) : 1;
    REQUIRE(layout->type == LF_INT16);
    char text[256];
    lf_text bytes = {0}, *file = &bytes;
    put_identity(file, image);
    PUT(0x00180050, "DS", "%f", lf_length(map.column[2]));
    PUT(0x00180086, "IS", "%d", image->echo);
    PUT(0x00190010, "LO", "SIEMENS MR HEADER");
    PUT_SHORT(0x0019100a, slices);
    PUT(0x0020000d, "UI", "2.25.1");
    PUT(0x0020000e, "UI", "2.25.2.%d", image->series);
    PUT(0x00200011, "IS", "%d", image->series);
    PUT(0x00200013, "IS", "%d", image->instance);
    if (image->form != ENHANCED)
        put_position(file, volume, image->slice, image->aside);
    PUT(0x00200037, "DS", "%.9f\\%.9f\\%.9f\\%.9f\\%.9f\\%.9f", AS_LPS(lf_unit(map.column[0])),
        AS_LPS(lf_unit(map.column[1])));
    PUT_SHORT(0x00280002, 1);
    PUT(0x00280004, "CS", "MONOCHROME2");
    if (image->form == ENHANCED)
        PUT(0x00280008, "IS", "%d", slices);
    PUT_SHORT(0x00280010, side * layout->size[1]);
    PUT_SHORT(0x00280011, side * layout->size[0]);
    PUT(0x00280030, "DS", "%f\\%f", lf_length(map.column[1]), lf_length(map.column[0]));
    PUT_SHORT(0x00280100, 16);
    PUT_SHORT(0x00280101, 16 - image->overlaid);
    PUT_SHORT(0x00280102, 15 - image->overlaid);
    PUT_SHORT(0x00280103, 1);
    PUT(0x00281052, "DS", "%d", image->intercept);
    PUT(0x00281053, "DS", "1");
    if (image->form == ENHANCED)
        put_frames(file, volume, slices);
    put_pixels(file, volume, image, side);
    MUST(lf_text_save(file, path, &err));
}

void save_dicom(const lf_volume *volume, const char *folder, int number, const char *description)
{
    const int slices = (int)lf_volume_get_layout(volume)->size[2];
    mkdir(folder, 0700);
    for (int slice = 0; slice < slices; slice++) {
        char path[256];
        snprintf(path, sizeof path, "%s/%d-%d", folder, number, slices - 1 - slice);
        save_dicom_image(volume,
                         &(dicom_image){.series = number,
                                        .instance = number % 2 ? slices - slice : slice + 1,
                                        .slice = slice,
                                        .description = description},
                         path);
    }
}
