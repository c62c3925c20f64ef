/* STL, PLY, OBJ and VTP. LPS is RAS turned half round, so the triangles face outward in both. */

#include "lib/base/error.h"
#include "lib/base/text.h"
#include "lib/base/vec.h"
#include "lib/export/vtp.h"

#include <endian.h>
#include <lumenfit/surface.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    const lf_surface *surface;
    lf_surface_frame frame;
    float (*points)[3];
    int32_t *faces; /* each triangle's number: 1 on the wall, and from 2 on the caps */
} source;

static const char *const frame_names[] = {"RAS", "LPS"};

/* Room for at most `size` bytes after the text's end, or NULL. The caller moves the end. */
static char *room_for(lf_text *text, size_t size)
{
    char *grown = text->failed ? NULL : realloc(text->at, text->size + size + 1);
    text->failed = !grown;
    if (!grown)
        return NULL;

    *text = (lf_text){grown, text->size, text->size + size + 1, false};
    return grown + text->size;
}

/* Floats or 32-bit integers, little-endian. */
static char *put_words(char *at, const void *words, size_t count)
{
    for (size_t i = 0; i < count; i++, at += sizeof(uint32_t)) {
        uint32_t word;
        memcpy(&word, (const char *)words + i * sizeof word, sizeof word);
        word = htole32(word);
        memcpy(at, &word, sizeof word);
    }
    return at;
}

/* `words`, and a face's name as one word of ASCII, which is all that these formats' readers take. Ends the line. */
static void put_name(lf_text *text, const lf_surface *surface, const char *words, int face)
{
    lf_text_put(text, words);
    bool changed = false;
    for (const char *c = face == 1 ? "wall" : surface->caps[face - 2].name; *c; c++) {
        bool plain = strchr("ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789_-", *c);
        changed |= !plain;
        if ((*c & 0xc0) != 0x80)
            lf_text_bytes(text, plain ? c : "_", 1);
    }
    if (changed) /* No other name has a full stop, so it stays unique. */
        lf_text_print(text, ".%d", face);
    lf_text_put(text, "\n");
}

static lf_vec point_of(const source *from, uint32_t vertex)
{
    return lf_xyz(from->points[vertex][0], from->points[vertex][1], from->points[vertex][2]);
}

static lf_vec normal_of(const source *from, size_t triangle)
{
    const uint32_t *corners = from->surface->triangles[triangle];
    lf_vec a = point_of(from, corners[0]);
    return lf_unit(lf_cross(lf_sub(point_of(from, corners[1]), a), lf_sub(point_of(from, corners[2]), a)));
}

static void put_stl(const source *from, lf_text *text)
{
    const lf_surface *surface = from->surface;
    lf_text_print(text, "lumenfit SPACE=%-65s", frame_names[from->frame]);
    char *at = room_for(text, 4 + 50 * surface->triangle_count);
    if (!at)
        return;
    at = put_words(at, &(uint32_t){(uint32_t)surface->triangle_count}, 1);
    for (size_t t = 0; t < surface->triangle_count; t++) {
        lf_vec n = normal_of(from, t);
        at = put_words(at, (float[]){(float)n.x, (float)n.y, (float)n.z}, 3);
        for (int k = 0; k < 3; k++)
            at = put_words(at, from->points[surface->triangles[t][k]], 3);
        *at++ = (char)(from->faces[t] & 0xff);
        *at++ = (char)(from->faces[t] >> 8);
    }
    text->size = (size_t)(at - text->at);
}

static void put_ply(const source *from, lf_text *text)
{
    const lf_surface *surface = from->surface;
    lf_text_print(text, "ply\nformat binary_little_endian 1.0\ncomment SPACE=%s\n", frame_names[from->frame]);
    for (int face = 1; face <= from->faces[surface->triangle_count - 1]; face++) {
        lf_text_print(text, "comment entity %d", face);
        put_name(text, surface, " is ", face);
    }
    lf_text_print(text,
                  "element vertex %zu\nproperty float x\nproperty float y\nproperty float z\n"
                  "element face %zu\nproperty list uchar int vertex_indices\nproperty int entity\nend_header\n",
                  surface->vertex_count, surface->triangle_count);
    char *at = room_for(text, 12 * surface->vertex_count + 17 * surface->triangle_count);
    if (!at)
        return;
    at = put_words(at, from->points, 3 * surface->vertex_count);
    for (size_t t = 0; t < surface->triangle_count; t++) {
        *at++ = 3;
        at = put_words(put_words(at, surface->triangles[t], 3), &from->faces[t], 1);
    }
    text->size = (size_t)(at - text->at);
}

/* A space and `number` / 10^`decimals`, written backward from `at`. Millions of these are too slow through printf. */
static char *prepend_number(char *at, int64_t number, int decimals)
{
    uint64_t rest = (uint64_t)llabs(number);
    for (int digit = 0; rest || digit <= decimals; digit++, rest /= 10) {
        if (digit && digit == decimals)
            *--at = '.';
        *--at = (char)('0' + rest % 10);
    }
    if (number < 0)
        *--at = '-';
    *--at = ' ';
    return at;
}

/* `words`, and a line's end after the three numbers. */
static void put_line(lf_text *text, const char *words, const int64_t numbers[3], int decimals)
{
    char line[128], *end = line + sizeof line, *at = end;
    *--at = '\n';
    for (int k = 2; k >= 0; k--)
        at = prepend_number(at, numbers[k], decimals);
    for (size_t k = strlen(words); k > 0; k--)
        *--at = words[k - 1];
    lf_text_bytes(text, at, (size_t)(end - at));
}

static void put_vector(lf_text *text, const char *words, lf_vec vector, int decimals)
{
    double scale = 1;
    for (int d = 0; d < decimals; d++)
        scale *= 10;
    put_line(text, words, (int64_t[]){llrint(vector.x * scale), llrint(vector.y * scale), llrint(vector.z * scale)},
             decimals);
}

/* Enough for the finest triangles to keep their shape. */
static int decimals_for(const lf_surface *surface)
{
    double least = 1;
    for (size_t t = 0; t < surface->triangle_count; t += 8)
        least = lf_min(least, lf_distance(lf_vec_load(surface->vertices[surface->triangles[t][0]]),
                                          lf_vec_load(surface->vertices[surface->triangles[t][1]])));
    return (int)lf_min(4.5 - log10(least), 12);
}

static bool starts_face(const source *from, size_t triangle)
{
    return !triangle || from->faces[triangle] != from->faces[triangle - 1];
}

static void put_obj(const source *from, lf_text *text)
{
    const lf_surface *surface = from->surface;
    int decimals = decimals_for(surface);
    lf_text_print(text, "# lumenfit SPACE=%s\n", frame_names[from->frame]);
    room_for(text, 36 * surface->vertex_count + 23 * surface->triangle_count);
    for (uint32_t v = 0; v < surface->vertex_count; v++)
        put_vector(text, "v", point_of(from, v), decimals);
    for (size_t t = 0; t < surface->triangle_count; t++) {
        const uint32_t *corners = surface->triangles[t];
        if (starts_face(from, t))
            put_name(text, surface, "g ", from->faces[t]);
        put_line(text, "f", (int64_t[]){corners[0] + 1, corners[1] + 1, corners[2] + 1}, 0);
    }
}

static void put_ascii_stl(const source *from, lf_text *text)
{
    const lf_surface *surface = from->surface;
    int decimals = decimals_for(surface);
    lf_text_put(text, "solid wall\n");
    room_for(text, 180 * surface->triangle_count);
    for (size_t t = 0; t < surface->triangle_count; t++) {
        if (t && starts_face(from, t))
            put_name(text, surface, "endsolid\nsolid ", from->faces[t]);
        put_vector(text, "facet normal", normal_of(from, t), 4);
        for (int k = 0; k < 3; k++)
            put_vector(text, k ? "vertex" : "outer loop\nvertex", point_of(from, surface->triangles[t][k]), decimals);
        lf_text_put(text, "endloop\nendfacet\n");
    }
    /* 3D Slicer looks for the tag among the solids' names, and OpenFOAM names each patch after the whole of one. */
    lf_text_print(text, "endsolid\nsolid SPACE=%s\nendsolid\n", frame_names[from->frame]);
}

static lf_status write_vtp(const source *from, const char *path, lf_error *err)
{
    const lf_surface *surface = from->surface;
    const char **names = malloc((surface->cap_count + 1) * sizeof *names);
    if (!names)
        return LF_NO_MEMORY(err);
    for (size_t face = 0; face <= surface->cap_count; face++)
        names[face] = face ? surface->caps[face - 1].name : "wall";
    lf_vtp data = {
        .point_type = LF_VTP_FLOAT,
        .points = from->points,
        .point_count = surface->vertex_count,
        .corners = (const uint32_t *)surface->triangles,
        .cell_count = surface->triangle_count,
        .lps = from->frame == LF_SURFACE_LPS,
        .cell_data = (lf_vtp_array[]){{"CellEntityIds", LF_VTP_INT, 1, from->faces, 0}, {0}},
        .field_data = (lf_vtp_array[]){
            {"EntityNames", LF_VTP_STRING, 1, names, (size_t)from->faces[surface->triangle_count - 1]}, {0}}};
    lf_status status = lf_vtp_write(&data, path, err);
    free(names);
    return status;
}

static void fill_source(const source *from)
{
    const lf_surface *surface = from->surface;
    for (size_t v = 0; v < surface->vertex_count; v++)
        for (int k = 0; k < 3; k++)
            from->points[v][k] = (float)surface->vertices[v][k] * (from->frame == LF_SURFACE_LPS && k < 2 ? -1.F : 1.F);
    for (size_t t = 0; t < surface->wall_count; t++)
        from->faces[t] = 1;
    for (size_t c = 0; c < surface->cap_count; c++)
        for (size_t t = 0; t < surface->caps[c].triangle_count; t++)
            from->faces[surface->caps[c].first_triangle + t] = (int32_t)c + 2;
}

lf_status lf_surface_write(const lf_surface *surface, lf_surface_format format, lf_surface_frame frame,
                           const char *path, lf_error *err)
{
    LF_REQUIRE(err, surface, path);
    static void (*const putters[])(const source *, lf_text *) = {[LF_SURFACE_STL] = put_stl,
                                                                 [LF_SURFACE_PLY] = put_ply,
                                                                 [LF_SURFACE_OBJ] = put_obj,
                                                                 [LF_SURFACE_ASCII_STL] = put_ascii_stl};
    if ((unsigned)format > LF_SURFACE_ASCII_STL || (unsigned)frame > LF_SURFACE_LPS)
        return LF_FAIL(err, LF_ERR_ARGUMENT, "%s: there is no such surface format or frame", path);
    source from = {surface, frame, malloc(surface->vertex_count * sizeof *from.points),
                   calloc(surface->triangle_count, sizeof *from.faces)};
    lf_status status = from.points && from.faces ? LF_OK : LF_NO_MEMORY(err);
    if (status == LF_OK)
        fill_source(&from);
    if (status == LF_OK && format == LF_SURFACE_VTP) {
        status = write_vtp(&from, path, err);
    } else if (status == LF_OK) {
        lf_text text = {0};
        putters[format](&from, &text);
        status = lf_text_save(&text, path, err);
    }
    free(from.points);
    free(from.faces);
    return status;
}
