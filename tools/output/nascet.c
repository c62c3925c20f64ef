#include "tools/output/nascet.h"

#include "lib/base/error.h"

#include <ctype.h>
#include <math.h>
#include <string.h>
#include <strings.h>

const char *const carotid_names[] = {"CCA", "ICA", "ECA"};

/* The artery that a word of the label names, as in "left ICA", "RECA_1" or "common carotid", or -1. */
static int artery_of(const char *label)
{
    static const char *const words[] = {"common", "internal", "external"};
    for (size_t length; *label; label += length + !length) {
        for (length = 0; isalpha((unsigned char)label[length]);)
            length++;
        const bool sided = length == 4 && strchr("LlRr", *label);
        for (int a = 0; a < CAROTID_ARTERIES; a++)
            if ((length - sided == 3 && strncasecmp(label + sided, carotid_names[a], 3) == 0) ||
                (length == strlen(words[a]) && strncasecmp(label, words[a], length) == 0))
                return a;
    }
    return -1;
}

lf_status find_carotid_points(const lf_network *network, size_t points[CAROTID_ARTERIES], lf_error *err)
{
    const size_t count = network->point_count;
    points[CCA] = points[ICA] = points[ECA] = count;
    for (size_t p = 0; p < count; p++) {
        const int artery = artery_of(network->points[p].label);
        if (artery >= 0 && artery != ICA && points[artery] < count)
            return LF_FAIL(err, LF_ERR_ARGUMENT, "two points are labelled %s; give one side at a time",
                           carotid_names[artery]);
        if (artery >= 0 && points[artery] == count)
            points[artery] = p;
    }
    for (size_t artery = 0, p = 0; artery < CAROTID_ARTERIES; artery++) {
        for (; points[artery] == count && p < count; p++)
            if (artery_of(network->points[p].label) < 0 &&
                (network->points[p].role == LF_INLET || network->points[p].role == LF_OUTLET))
                points[artery] = p;
        if (points[artery] == count)
            return LF_FAIL(err, LF_ERR_ARGUMENT,
                           "there is no point for the %s; give three, labelled CCA, ICA and ECA or in that order",
                           carotid_names[artery]);
    }
    return LF_OK;
}

/* A further point up the ICA has made the first one a mark along the way. */
static uint32_t furthest_point(const lf_network *network, uint32_t id)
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
    size_t at[CAROTID_ARTERIES];
    if (from->carotid)
        return LF_OK;
    LF_TRY(find_carotid_points(network, at, err));
    return lf_carotid_grade(network, from->options.round ? NULL : from->volume, network->points[at[CCA]].id,
                            furthest_point(network, network->points[at[ICA]].id), network->points[at[ECA]].id,
                            &from->carotid, err);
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

const output_kind nascet_outputs[] = {{".nascet.csv", "a carotid bifurcation's NASCET grades", 0, write_csv},
                                      {".nascet.json", "the same as JSON", 0, write_json},
                                      {0}};
