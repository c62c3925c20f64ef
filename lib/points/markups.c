/* Reading 3D Slicer's .mrk.json files. A list gives bare points; a line or a curve connects its points in order. */
#include "lib/base/error.h"
#include "lib/network/json.h"

enum { FIDUCIAL, LINE, CURVE, CLOSED_CURVE };

typedef struct {
    int type;
    bool lps;
    double unit; /* in millimetres */
} markup_kind;

static lf_status read_kind(const json_t *markup, markup_kind *kind, lf_error *err)
{
    static const char *const types[] = {"Fiducial", "Line", "Curve", "ClosedCurve", "Angle", "Plane", "ROI"};
    static const char *const units[] = {"mm", "um"};
    LF_TRY(lf_json_choice(markup, "type", types, LF_COUNT(types), FIDUCIAL, &kind->type, err));
    LF_TRY(lf_json_is_lps(markup, "coordinateSystem", true, &kind->lps, err));
    json_t *given = json_object_get(markup, "coordinateUnits"); /* a word, or a triple that starts with one */
    json_t *plain = json_pack("{s:O*}", "coordinateUnits", json_is_array(given) ? json_array_get(given, 0) : given);
    int unit;
    lf_status status = lf_json_choice(plain, "coordinateUnits", units, LF_COUNT(units), 0, &unit, err);
    json_decref(plain);
    kind->unit = unit ? 0.001 : 1;
    return status;
}

static lf_status read_point(const json_t *item, markup_kind kind, lf_sketch *sketch, lf_error *err)
{
    static const char *const states[] = {"defined", "undefined", "preview", "missing"};
    int state;
    LF_TRY(lf_json_choice(item, "positionStatus", states, LF_COUNT(states), 0, &state, err));
    if (state != 0)
        return LF_OK;
    double position[3];
    LF_TRY(lf_json_position(item, kind.lps, position, err));
    for (int k = 0; k < 3; k++)
        position[k] *= kind.unit;
    /* As in SlicerVMTK, unselected points are the inlets. */
    lf_role role = json_is_false(json_object_get(item, "selected")) ? LF_INLET : LF_OUTLET;
    return lf_sketch_add(sketch, position, role, json_string_value(json_object_get(item, "label")), err);
}

static lf_status read_markup(const json_t *markup, lf_sketch *sketch, lf_error *err)
{
    markup_kind kind;
    LF_TRY(read_kind(markup, &kind, err));
    if (kind.type > CLOSED_CURVE)
        return LF_OK;
    uint32_t first = sketch->last_id + 1;
    const json_t *items = json_object_get(markup, "controlPoints");
    for (size_t i = 0; i < json_array_size(items); i++)
        LF_TRY(lf_json_within(read_point(json_array_get(items, i), kind, sketch, err), "controlPoints", i, err));
    bool closed = kind.type == CLOSED_CURVE && sketch->last_id > first;
    for (uint32_t id = first; kind.type != FIDUCIAL && id <= sketch->last_id; id++) {
        if (closed || id < sketch->last_id)
            LF_TRY(lf_sketch_connect(sketch, id, id < sketch->last_id ? id + 1 : first, err));
        if (closed || (id > first && id < sketch->last_id))
            lf_sketch_find(sketch, id)->role = LF_WAYPOINT;
    }
    return LF_OK;
}

lf_status lf_parse_markups(const json_t *root, lf_network **out, lf_error *err)
{
    const json_t *markups = json_object_get(root, "markups");
    lf_sketch sketch = {0};
    lf_status status = LF_OK;
    for (size_t m = 0; status == LF_OK && m < json_array_size(markups); m++)
        status = lf_json_within(read_markup(json_array_get(markups, m), &sketch, err), "markups", m, err);
    if (status == LF_OK && sketch.points.count == 0)
        status = LF_FAIL(err, LF_ERR_FORMAT, "it holds no placed point of a point list, a line or a curve");
    if (status == LF_OK) {
        lf_settle_inlets(&sketch);
        lf_network *network = lf_network_create(&sketch);
        if (network)
            *out = network;
        else
            status = LF_NO_MEMORY(err);
    }
    lf_sketch_free(&sketch);
    return status;
}
