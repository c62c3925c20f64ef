/* What the parsers of volume headers share. */
#include "lib/base/error.h"
#include "lib/base/words.h"
#include "lib/volume/formats.h"

#include <ctype.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

lf_status lf_take_shape(lf_header *header, const int64_t *size, int count, lf_error *err)
{
    if (count < 1 || count > 4)
        return LF_FAIL(err, LF_ERR_FORMAT, "this is a %d-D image, not a 3-D volume or a series of them", count);
    if (count < 3)
        return LF_FAIL(err, LF_ERR_FORMAT, "this is a %d-D image of %lld x %lld pixels; a 3-D volume needs three axes",
                       count, (long long)size[0], count > 1 ? (long long)size[1] : 1);
    for (int k = 0; k < 3; k++) {
        header->layout.size[k] = size[k];
        header->layout.to_world[k][k] = 1;
    }
    header->frames = count > 3 ? size[3] : 1;
    header->frame_axis = 3;
    LF_TRY(lf_volume_check_layout(&header->layout, err));
    if (header->frames < 1 || header->frames > LF_MAX_VOXELS / lf_voxel_count(&header->layout))
        return LF_FAIL(err, LF_ERR_FORMAT, "it has %lld frames of %lld voxels, and the limit is %lld voxels in all",
                       (long long)header->frames, (long long)lf_voxel_count(&header->layout), (long long)LF_MAX_VOXELS);
    return LF_OK;
}

lf_status lf_refuse_components(int64_t count, lf_error *err)
{
    return LF_FAIL(err, LF_ERR_FORMAT,
                   "this is a vector or colour image with %lld components in each voxel, not single grey values",
                   (long long)count);
}

lf_status lf_take_data_file(lf_header *header, const char *path, const char *name, lf_error *err)
{
    const char *pattern = strchr(name, '%'), *slash = strrchr(path, '/');
    bool numbered = pattern && pattern[1 + strspn(pattern + 1, "0123456789")] == 'd' && strchr(pattern, ' ');
    if (numbered || strcmp(name, "LIST") == 0 || strncmp(name, "LIST ", 5) == 0)
        return LF_FAIL(err, LF_ERR_FORMAT, "its voxels are spread over a list of files; save it as one file");
    int folder = slash && name[0] != '/' ? (int)(slash + 1 - path) : 0;
    if (!name[0] || snprintf(header->data_path, PATH_MAX, "%.*s%s", folder, path, name) >= PATH_MAX)
        return LF_FAIL(err, LF_ERR_FORMAT, "the name of its data file is empty or too long");
    header->start = 0;
    return LF_OK;
}

void lf_scale_world(lf_volume_layout *layout, lf_vec factors)
{
    for (int row = 0; row < 3; row++)
        for (int k = 0; k < 4; k++)
            layout->to_world[row][k] = layout->to_world[row][k] * factors.v[row] + 0; /* the sum turns -0 into 0 */
}

double lf_take_unit(lf_header *header, const char *name)
{
    double length = lf_unit_length(name);
    if (length == 0 && name[strspn(name, "?")])
        lf_warn(header->warning, "its unit \"%.20s\" is not a known length, and is taken as millimetres", name);
    if (length != 0 && length != 1)
        lf_warn(header->warning, "its lengths are converted from %.20s to millimetres, which 3D Slicer does not do",
                name);
    return length != 0 ? length : 1;
}

void lf_warn(char warning[LF_WARNING_SIZE], const char *format, ...)
{
    char words[LF_WARNING_SIZE / 2];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(words, sizeof words, format, arguments);
    va_end(arguments);
    size_t used = strlen(warning);
    if (!strstr(warning, words))
        snprintf(warning + used, LF_WARNING_SIZE - used, "%s%s", used ? "; " : "", words);
}

void lf_warn_unoriented(char warning[LF_WARNING_SIZE])
{
    lf_warn(warning, "it has no orientation; its axes are taken as L, P and S, as in 3D Slicer");
}

bool lf_find_field(lf_bytes header, char separator, const char *keys, lf_field *out)
{
    for (lf_bytes rest = lf_skip_mark(header); rest.size;) {
        lf_bytes line = lf_take_line(&rest);
        const unsigned char *value = memchr(line.data, separator, line.size), *end = line.data + line.size;
        if (!value || !lf_spells((const char *)line.data, (size_t)(value - line.data), keys))
            continue;
        if (++value < end && *value == '=') /* in NRRD, "key:=value" is a remark */
            continue;
        while (value < end && isspace(*value))
            value++;
        while (value < end && isspace(end[-1]))
            end--;
        snprintf(out->text, sizeof out->text, "%.*s", (int)(end - value), value);
        out->end = header.size - rest.size;
        return true;
    }
    out->text[0] = 0;
    out->end = 0;
    return false;
}
