#include "tools/output/nascet.h"

#include "lib/base/error.h"
#include "lib/base/words.h"
#include "tools/output/arms.h"

#include <ctype.h>
#include <math.h>
#include <string.h>

const char *const carotid_names[] = {"CCA", "ICA", "ECA"};

/* The artery that a word of the label names, as in "left ICA", "RECA_1", "common carotid" or "ACI", or -1. */
static int artery_of(const char *label)
{
    static const char *const initials[] = {"CCA|ACC", "ICA|ACI", "ECA|ACE"};
    static const char *const words[] = {"common|communis|commune", "internal|interna|interne",
                                        "external|externa|externe"};
    for (size_t length; *label; label += length + !length) {
        for (length = 0; isalpha((unsigned char)label[length]);)
            length++;
        const bool sided = length == 4 && (strchr("LR", *label) || (strchr("lr", *label) && tolower(label[3]) == 'a'));
        for (int a = 0; a < CAROTID_ARTERIES; a++)
            if (lf_spells(label + sided, length - sided, initials[a]) || lf_spells(label, length, words[a]))
                return a;
    }
    return -1;
}

/* Programs number the points that the user has not named: "F-1", "P2", "3". */
static bool is_unnamed(const char *label)
{
    return artery_of(label) < 0 && (!*label || isdigit((unsigned char)label[strlen(label) - 1]));
}

static lf_status take_in_order(const lf_network *network, carotid_points *out, lf_error *err)
{
    const size_t count = network->point_count;
    for (size_t artery = 0, p = 0; artery < CAROTID_ARTERIES; artery++) {
        for (; out->at[artery] == count && p < count; p++) {
            const lf_point *point = &network->points[p];
            if (artery_of(point->label) >= 0 || (point->role != LF_INLET && point->role != LF_OUTLET))
                continue;
            if (!is_unnamed(point->label))
                return LF_FAIL(err, LF_ERR_ARGUMENT,
                               "the label \"%.60s\" names no carotid artery; use CCA, ICA and ECA", point->label);
            out->at[artery] = p;
        }
        if (out->at[artery] == count)
            return LF_FAIL(err, LF_ERR_ARGUMENT,
                           "there is no point for the %s; give three, labelled CCA, ICA and ECA or in that order",
                           carotid_names[artery]);
    }
    return LF_OK;
}

lf_status find_carotid_points(const lf_network *network, carotid_points *out, lf_error *err)
{
    const size_t count = network->point_count;
    *out = (carotid_points){.at = {count, count, count}};
    for (size_t p = 0; p < count; p++) {
        const int artery = artery_of(network->points[p].label);
        if (artery >= 0 && artery != ICA && out->named[artery])
            return LF_FAIL(err, LF_ERR_ARGUMENT, "two points are labelled %s; give one side at a time",
                           carotid_names[artery]);
        if (artery >= 0 && !out->named[artery]) {
            out->at[artery] = p;
            out->named[artery] = true;
        }
    }
    return take_in_order(network, out, err);
}

uint32_t furthest_point(const lf_network *network, uint32_t id)
{
    for (const lf_branch *branch = network->branches; branch < network->branches + network->branch_count; branch++) {
        const lf_edge *edges = &network->edges[branch->first_edge];
        const uint32_t last = network->vertices[edges[branch->edge_count - 1].to].point;
        for (uint32_t e = 0; last && e < branch->edge_count; e++)
            if (network->vertices[edges[e].to].point == id)
                return last;
    }
    return id;
}

lf_status results_carotid(results *from, lf_error *err)
{
    const lf_network *network = from->network;
    carotid_points points;
    uint32_t ids[CAROTID_ARTERIES];
    bool sure;
    if (from->carotid)
        return LF_OK;
    if (from->ungraded.message[0])
        return LF_FAIL(err, LF_ERR_ARGUMENT, "%s", from->ungraded.message);
    LF_TRY(find_carotid_points(network, &points, err));
    for (int artery = 0; artery < CAROTID_ARTERIES; artery++)
        ids[artery] = network->points[points.at[artery]].id;
    LF_TRY(check_arms(network, ids, points.named, &sure, err));
    if (!sure)
        snprintf(from->note, sizeof from->note, UNSURE_OF_ORDER);
    return lf_carotid_grade(network, from->options.round ? NULL : from->volume, ids[CCA],
                            furthest_point(network, ids[ICA]), ids[ECA], &from->carotid, err);
}

void add_nascet_row(table *rows, const results *from)
{
    add_narrowing_rows(rows, from, from->carotid);
    if (from->carotid->narrowing_count)
        return;
    TABLE_ADD(rows, WORDS(results_name(from)), NUMBER(NAN), WORDS("no stenosis"), NUMBER(0), NUMBER(0));
    for (const column *c = narrowing_columns + 5; c->key; c++)
        TABLE_ADD(rows, NUMBER(NAN));
}

static lf_status save_nascet(results *from, bool json, const char *path, lf_error *err)
{
    LF_TRY(results_carotid(from, err));
    table rows = {.columns = narrowing_columns};
    lf_text text = {0};
    add_nascet_row(&rows, from);
    if (json)
        put_json(json_pack("{s:o}", "nascet", table_as_json(&rows)), &text);
    else
        table_as_csv(&rows, &text);
    table_free(&rows);
    return lf_text_save(&text, path, err);
}

static lf_status write_csv(results *from, const char *path, lf_error *err)
{
    return save_nascet(from, false, path, err);
}

static lf_status write_json(results *from, const char *path, lf_error *err)
{
    return save_nascet(from, true, path, err);
}

const output_kind nascet_outputs[] = {{".nascet.csv", "a carotid bifurcation's NASCET grades", NEEDS_GRADE, write_csv},
                                      {".nascet.json", "the same as JSON", NEEDS_GRADE, write_json},
                                      {0}};
