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
    if (kind[0] == 'O')
        lf_text_bytes(file, "\0", 2);
    lf_text_bytes(file, &even, kind[0] == 'O' ? 4 : 2);
    lf_text_bytes(file, value, size);
    lf_text_bytes(file, kind[0] == 'U' ? "" : " ", size % 2);
}

#define PUT(tag, kind, ...) put(file, tag, kind, text, (size_t)snprintf(text, sizeof text, __VA_ARGS__))
#define PUT_SHORT(tag, value) put(file, tag, "US", &(uint16_t){(uint16_t)(value)}, 2)
#define AS_LPS(v) -(v).x, -(v).y, (v).z

static void put_slice(lf_text *file, const lf_volume *volume, int slice, int number, const char *description)
{
    const lf_volume_layout *layout = lf_volume_get_layout(volume);
    const lf_affine map = lf_affine_from_rows(layout->to_world);
    const lf_vec at = lf_step(map.origin, map.column[2], slice), u = lf_unit(map.column[0]), v = lf_unit(map.column[1]);
    const size_t size = 2 * (size_t)(layout->size[0] * layout->size[1]);
    char text[256] = "";
    lf_text_bytes(file, text, 128);
    lf_text_put(file, "DICM");
    PUT(0x00020010, "UI", "1.2.840.10008.1.2.1");
    PUT(0x00080008, "CS", "ORIGINAL\\PRIMARY\\AXIAL");
    PUT(0x00080016, "UI", "1.2.840.10008.5.1.4.1.1.2");
    PUT(0x00080018, "UI", "2.25.%d.%d", number, slice);
    PUT(0x00080060, "CS", "CT");
    PUT(0x0008103e, "LO", "%s", description);
    PUT(0x00180050, "DS", "%f", lf_length(map.column[2]));
    PUT(0x0020000d, "UI", "2.25.1");
    PUT(0x0020000e, "UI", "2.25.2.%d", number);
    PUT(0x00200011, "IS", "%d", number);
    PUT(0x00200013, "IS", "%d", number % 2 ? (int)layout->size[2] - slice : slice + 1);
    PUT(0x00200032, "DS", "%f\\%f\\%f", AS_LPS(at));
    PUT(0x00200037, "DS", "%.9f\\%.9f\\%.9f\\%.9f\\%.9f\\%.9f", AS_LPS(u), AS_LPS(v));
    PUT_SHORT(0x00280002, 1);
    PUT(0x00280004, "CS", "MONOCHROME2");
    PUT_SHORT(0x00280010, layout->size[1]);
    PUT_SHORT(0x00280011, layout->size[0]);
    PUT(0x00280030, "DS", "%f\\%f", lf_length(map.column[1]), lf_length(map.column[0]));
    PUT_SHORT(0x00280100, 16);
    PUT_SHORT(0x00280101, 16);
    PUT_SHORT(0x00280102, 15);
    PUT_SHORT(0x00280103, 1);
    put(file, 0x7fe00010, "OW", (const char *)lf_volume_get_voxels(volume) + (size_t)slice * size, size);
}

void save_dicom(const lf_volume *volume, const char *folder, int number, const char *description)
{
    const int slices = (int)lf_volume_get_layout(volume)->size[2];
    REQUIRE(lf_volume_get_layout(volume)->type == LF_INT16);
    mkdir(folder, 0700);
    for (int slice = 0; slice < slices; slice++) {
        lf_text file = {0};
        char path[256];
        snprintf(path, sizeof path, "%s/%d-%d", folder, number, slices - 1 - slice);
        put_slice(&file, volume, slice, number, description);
        MUST(lf_text_save(&file, path, &err));
    }
}
