/* The files of a surface, read back. */
#include "lib/base/file.h"
#include "tests/drawing.h"

#include <lumenfit/surface.h>
#include <string.h>

/* A Y away from the origin, whose three labels are hard to write. */
static lf_network *labelled_fork(void)
{
    drawing d = {0};
    int fork = draw(&d, draw(&d, -1, lf_xyz(20, -30, 0), 2, "=art\xc3\xa8re <1>"), lf_xyz(20, -30, 10), 2, NULL);
    draw(&d, fork, lf_xyz(26, -30, 20), 1.5, "wall");
    draw(&d, fork, lf_xyz(14, -30, 20), 1.5, "wall");
    return finish(&d);
}

static lf_bytes written(const lf_surface *surface, lf_surface_format format, lf_surface_frame frame)
{
    lf_bytes bytes;
    MUST(lf_surface_write(surface, format, frame, "surface", &err));
    MUST(lf_file_read("surface", 1 << 24, &bytes, &err));
    bytes.data = realloc(bytes.data, bytes.size + 1);
    REQUIRE(bytes.data);
    bytes.data[bytes.size] = 0;
    CONTAINS((char *)bytes.data, frame == LF_SURFACE_LPS ? "SPACE=LPS" : "SPACE=RAS");
    return bytes;
}

static void expect_vertex(lf_vec found, const double *vertex, lf_surface_frame frame)
{
    double sign = frame == LF_SURFACE_LPS ? -1 : 1;
    AT_MOST(lf_distance(found, lf_xyz(sign * vertex[0], sign * vertex[1], vertex[2])), 1e-4);
}

static lf_vec floats_at(const unsigned char *at)
{
    float v[3];
    memcpy(v, at, sizeof v);
    return lf_xyz(v[0], v[1], v[2]);
}

/* The three numbers after the next `words`. Moves `at` past them. */
static lf_vec numbers_after(char **at, const char *words)
{
    lf_vec v;
    while (**at && strncmp(*at, words, strlen(words)) != 0)
        ++*at;
    REQUIRE(**at);
    *at += strlen(words);
    for (int k = 0; k < 3; k++)
        v.v[k] = strtod(*at, at);
    return v;
}

static int entity_of(const lf_surface *surface, size_t triangle)
{
    int entity = 1;
    for (size_t c = 0; c < surface->cap_count; c++)
        entity += triangle >= surface->caps[c].first_triangle;
    return entity;
}

static void check_stl(const lf_surface *surface, lf_surface_frame frame)
{
    lf_bytes bytes = written(surface, LF_SURFACE_STL, frame), text = written(surface, LF_SURFACE_ASCII_STL, frame);
    REQUIRE(bytes.size == 84 + 50 * surface->triangle_count);
    CU_ASSERT(bytes.data[80] + 256U * bytes.data[81] == surface->triangle_count);
    CONTAINS((char *)text.data, "endsolid\nsolid wall_3\nfacet");
    char *at = (char *)text.data;
    for (size_t t = 0; t < surface->triangle_count; t++) {
        const unsigned char *facet = bytes.data + 84 + 50 * t;
        lf_vec a = floats_at(facet + 12), b = floats_at(facet + 24), c = floats_at(facet + 36);
        AT_MOST(lf_distance(floats_at(facet), lf_unit(lf_cross(lf_sub(b, a), lf_sub(c, a)))), 1e-5);
        AT_MOST(lf_distance(floats_at(facet), numbers_after(&at, "facet normal")), 1e-4);
        for (size_t k = 0; k < 3; k++) {
            expect_vertex(floats_at(facet + 12 + 12 * k), surface->vertices[surface->triangles[t][k]], frame);
            expect_vertex(numbers_after(&at, "vertex"), surface->vertices[surface->triangles[t][k]], frame);
        }
        CU_ASSERT(facet[48] == entity_of(surface, t));
    }
    CU_ASSERT(lf_starts_with(text, "solid wall\nfacet"));
    CU_ASSERT_STRING_EQUAL(at, frame == LF_SURFACE_LPS ? "\nendloop\nendfacet\nendsolid\nsolid SPACE=LPS\nendsolid\n"
                                                       : "\nendloop\nendfacet\nendsolid\nsolid SPACE=RAS\nendsolid\n");
    free(bytes.data);
    free(text.data);
}

static void check_ply(const lf_surface *surface, lf_surface_frame frame)
{
    lf_bytes bytes = written(surface, LF_SURFACE_PLY, frame);
    CONTAINS((char *)bytes.data, "comment entity 2 is _art_re__1_.2\ncomment entity 3 is wall_2\n");
    const unsigned char *at = bytes.data + bytes.size - 12 * surface->vertex_count - 17 * surface->triangle_count;
    REQUIRE(at - 11 == (unsigned char *)strstr((char *)bytes.data, "end_header\n"));
    for (size_t v = 0; v < surface->vertex_count; v++, at += 12)
        expect_vertex(floats_at(at), surface->vertices[v], frame);
    for (size_t t = 0; t < surface->triangle_count; t++, at += 17)
        CU_ASSERT(*at == 3 && memcmp(at + 1, surface->triangles[t], 12) == 0 && at[13] == entity_of(surface, t));
    free(bytes.data);
}

static void check_obj(const lf_surface *surface, lf_surface_frame frame)
{
    lf_bytes bytes = written(surface, LF_SURFACE_OBJ, frame);
    char *at = (char *)bytes.data;
    for (size_t v = 0; v < surface->vertex_count; v++)
        expect_vertex(numbers_after(&at, "\nv"), surface->vertices[v], frame);
    for (size_t t = 0; t < surface->triangle_count; t++) {
        const uint32_t *corners = surface->triangles[t];
        CU_ASSERT((strncmp(at, "\ng wall_2\n", 10) == 0) == (t == surface->caps[1].first_triangle));
        AT_MOST(lf_distance(numbers_after(&at, "\nf"), lf_xyz(corners[0] + 1, corners[1] + 1, corners[2] + 1)), 0);
    }
    free(bytes.data);
}

static void each_format_holds_the_surface_in_either_frame(void)
{
    lf_network *network = labelled_fork();
    lf_surface *surface;
    MUST(lf_surface_create(network, NULL, NULL, &surface, &err));
    for (lf_surface_frame frame = LF_SURFACE_RAS; frame <= LF_SURFACE_LPS; frame++) {
        check_stl(surface, frame);
        check_ply(surface, frame);
        check_obj(surface, frame);
        MUST(lf_surface_write(surface, LF_SURFACE_VTP, frame, "surface", &err));
        /* "LPS" and "RAS" in base64, after their length. */
        CONTAINS(read_text("surface"), frame == LF_SURFACE_LPS ? ">BAAAAAAAAABMUFMA<" : ">BAAAAAAAAABSQVMA<");
    }
    FAILS_WITH(lf_surface_write(surface, LF_SURFACE_STL, LF_SURFACE_RAS, "absent/a.stl", &err), "absent/a.stl");
    lf_surface_free(surface);
    lf_network_free(network);
}

static void the_command_writes_surfaces_and_caps(void)
{
    lf_network_free(labelled_fork());
    RUNS("lumenfit export drawn.json --extend 2 -o a.stl -o a.caps.csv -o a.surface.vtp && cat a.caps.csv", 0,
         "2,\"'=art\xc3\xa8re <1>\",\"inlet\",1,1,20,-30,-8,");
    RUNS("grep -c CellEntityIds a.surface.vtp && lumenfit export drawn.json --extend 2 -o b.stl && cmp a.stl b.stl", 0,
         "1");
    RUNS("lumenfit export drawn.json --open -o a.obj && grep -c '^g ' a.obj", 0, "1\n");
    RUNS("lumenfit export drawn.json --fineness 100 -o a.stl || cmp a.stl b.stl", 0, "fineness must be from 0.5 to 8");
    RUNS("lumenfit export drawn.json --extend=-1 -o c.stl", 1, "extension must be from 0 to 100");
    drawing d = {0};
    draw(&d, draw(&d, -1, lf_xyz(-9, 0, 0), 1, NULL), lf_xyz(9, 0, 0), 1, NULL);
    draw(&d, draw(&d, -1, lf_xyz(0, -9, 0), 1, NULL), lf_xyz(0, 9, 0), 1, NULL);
    lf_network_free(finish(&d));
    RUNS("lumenfit export drawn.json -o c.ply", 0, "run into each other, and are joined: 1");
}

SUITE(surface_files, TEST(each_format_holds_the_surface_in_either_frame), TEST(the_command_writes_surfaces_and_caps));
