/* The lumen's surface, and the table of its caps. */
#include "lib/base/error.h"
#include "lib/base/vec.h"
#include "tools/output/output.h"
#include "tools/output/table.h"

#include <lumenfit/surface.h>

static void take_note(results *from, const lf_surface *surface)
{
    lf_text note = {0};
    size_t shortened = 0;
    for (const lf_cap *cap = surface->caps; cap < surface->caps + surface->cap_count; cap++)
        shortened += cap->shortened;
    if (surface->crossings)
        lf_text_print(&note, "; places where separate vessels run into each other, and are joined: %zu",
                      surface->crossings);
    if (surface->buried_ends)
        lf_text_print(&note, "; ends that lie inside another vessel, and have no cap: %zu", surface->buried_ends);
    if (surface->flaws)
        lf_text_print(&note, "; places where the wall may pass through itself: %zu", surface->flaws);
    if (shortened)
        lf_text_print(&note, "; extensions that stop short of another vessel: %zu", shortened);
    if (note.at)
        snprintf(from->note, sizeof from->note, "%s", note.at + 2);
    free(note.at);
}

static lf_status make_surface(results *from, lf_error *err)
{
    if (from->surface)
        return LF_OK;
    const lf_survey *survey;
    lf_surface_options options = {from->options.extension, from->options.fineness != 0 ? from->options.fineness : 1,
                                  from->options.open};
    LF_TRY(results_survey(from, &survey, err));
    LF_TRY(lf_surface_create(from->network, survey, &options, &from->surface, err));
    take_note(from, from->surface);
    return LF_OK;
}

static lf_status write_surface(results *from, lf_surface_format format, const char *path, lf_error *err)
{
    LF_TRY(make_surface(from, err));
    return lf_surface_write(from->surface, format, LF_SURFACE_RAS, path, err);
}

static lf_status write_stl(results *from, const char *path, lf_error *err)
{
    return write_surface(from, LF_SURFACE_STL, path, err);
}

static lf_status write_ascii_stl(results *from, const char *path, lf_error *err)
{
    return write_surface(from, LF_SURFACE_ASCII_STL, path, err);
}

static lf_status write_ply(results *from, const char *path, lf_error *err)
{
    return write_surface(from, LF_SURFACE_PLY, path, err);
}

static lf_status write_obj(results *from, const char *path, lf_error *err)
{
    return write_surface(from, LF_SURFACE_OBJ, path, err);
}

static lf_status write_vtp(results *from, const char *path, lf_error *err)
{
    return write_surface(from, LF_SURFACE_VTP, path, err);
}

static lf_status write_caps(results *from, const char *path, lf_error *err)
{
    static const column columns[] = {
        {.key = "entity"},   {.key = "name"},     {.key = "role"},        {.key = "point"},        {.key = "branch"},
        {.key = "r"},        {.key = "a"},        {.key = "s"},           {.key = "normal_r"},     {.key = "normal_a"},
        {.key = "normal_s"}, {.key = "area_mm2"}, {.key = "diameter_mm"}, {.key = "extension_mm"}, {0}};
    LF_TRY(make_surface(from, err));
    const lf_surface *surface = from->surface;
    table rows = {.columns = columns};
    for (const lf_cap *cap = surface->caps; cap < surface->caps + surface->cap_count; cap++)
        TABLE_ADD(&rows, NUMBER(cap - surface->caps + 2), WORDS(cap->name), WORDS(cap->inlet ? "inlet" : "outlet"),
                  NUMBER(cap->point), NUMBER(cap->branch), POSITION(cap->centre), POSITION(cap->normal),
                  NUMBER(cap->area), NUMBER(2 * sqrt(cap->area / LF_PI)), NUMBER(cap->extension));

    return table_save(&rows, path, err);
}

const output_kind surface_outputs[] = {
    {".stl", "the lumen's surface, as binary STL", 0, write_stl},
    {".ascii.stl", "the surface, as text with a named solid for each cap", 0, write_ascii_stl},
    {".ply", "the surface, as binary PLY", 0, write_ply},
    {".obj", "the surface, as OBJ with a group for each cap", 0, write_obj},
    {".surface.vtp", "the surface, for VMTK and ParaView", 0, write_vtp},
    {".caps.csv", "the centres, normals and areas of the surface's caps", 0, write_caps},
    {0}};
