/* Values are written in base64, which is exact, quick, and leaves the file well-formed XML. */
#include "lib/export/vtp.h"

#include "lib/base/base64.h"

#include <stdlib.h>
#include <string.h>

static const struct {
    const char *name;
    size_t size;
} types[] = {{"Float64", sizeof(double)}, {"Float32", sizeof(float)}, {"Int32", sizeof(int32_t)}, {"String", 0}};

/* One stream: the size as eight bytes, then the data, whose first byte completes a group of three. */
static void put_base64(lf_text *text, const char *data, uint64_t size)
{
    char start[sizeof size + 1];
    memcpy(start, &size, sizeof size);
    if (size)
        start[sizeof size] = data[0];
    lf_text_base64(text, start, sizeof size + (size > 0));
    if (size)
        lf_text_base64(text, data + 1, size - 1);
}

static void put_strings(lf_text *text, const char *const *strings, size_t count)
{
    lf_text joined = {0};
    for (size_t k = 0; k < count; k++)
        lf_text_bytes(&joined, strings[k], strlen(strings[k]) + 1);
    put_base64(text, joined.at, joined.size);
    text->failed |= joined.failed;
    free(joined.at);
}

static void put_array(lf_text *text, const lf_vtp_array *array, size_t tuples)
{
    const char *element = array->type == LF_VTP_STRING ? "Array" : "DataArray";
    size_t count = tuples * (size_t)array->components;
    lf_text_print(text,
                  "<%s type=\"%s\" Name=\"%s\" NumberOfComponents=\"%d\" NumberOfTuples=\"%zu\" format=\"binary\">",
                  element, types[array->type].name, array->name, array->components, tuples);
    if (array->type == LF_VTP_STRING)
        put_strings(text, array->values, count);
    else
        put_base64(text, array->values, count * types[array->type].size);
    lf_text_print(text, "</%s>\n", element);
}

static void put_arrays(lf_text *text, const char *element, const lf_vtp_array *list, size_t tuples)
{
    lf_text_print(text, "<%s>\n", element);
    for (; list && list->name; list++)
        put_array(text, list, tuples);
    lf_text_print(text, "</%s>\n", element);
}

static void put_cells(lf_text *text, const char *element, const lf_vtp *data)
{
    size_t count = data->cell_count;
    uint32_t *thirds = data->ends ? NULL : malloc((count + 1) * sizeof *thirds);
    for (uint32_t c = 0; thirds && c < count; c++)
        thirds[c] = 3 * (c + 1);
    const uint32_t *ends = data->ends ? data->ends : thirds;
    if (!ends) {
        text->failed = true;
        return;
    }
    lf_text_print(text, "<%s>\n", element);
    put_array(text, &(lf_vtp_array){"connectivity", LF_VTP_INT, 1, data->corners, 0}, count ? ends[count - 1] : 0);
    put_array(text, &(lf_vtp_array){"offsets", LF_VTP_INT, 1, ends, 0}, count);
    lf_text_print(text, "</%s>\n", element);
    free(thirds);
}

lf_status lf_vtp_write(const lf_vtp *data, const char *path, lf_error *err)
{
    const char *cells = data->ends ? "Lines" : "Polys";
    lf_text text = {0};
    lf_text_print(&text,
                  "<?xml version=\"1.0\"?>\n"
                  "<VTKFile type=\"PolyData\" version=\"1.0\" byte_order=\"%s\" header_type=\"UInt64\">\n"
                  "<PolyData>\n<FieldData>\n",
                  __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__ ? "LittleEndian" : "BigEndian");
    put_array(&text, &(lf_vtp_array){"SPACE", LF_VTP_STRING, 1, (const char *[]){data->lps ? "LPS" : "RAS"}, 0}, 1);
    for (const lf_vtp_array *field = data->field_data; field && field->name; field++)
        put_array(&text, field, field->count);
    lf_text_print(&text, "</FieldData>\n<Piece NumberOfPoints=\"%zu\" NumberOf%s=\"%zu\">\n", data->point_count, cells,
                  data->cell_count);
    put_arrays(&text, "PointData", data->point_data, data->point_count);
    put_arrays(&text, "CellData", data->cell_data, data->cell_count);
    put_arrays(&text, "Points", (lf_vtp_array[]){{"Points", data->point_type, 3, data->points, 0}, {0}},
               data->point_count);
    put_cells(&text, cells, data);
    lf_text_put(&text, "</Piece>\n</PolyData>\n</VTKFile>\n");
    return lf_text_save(&text, path, err);
}
