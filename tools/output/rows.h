/* The tables of measures. Start a table with one of these lists of columns, and add rows with its function. */
#ifndef ROWS_H
#define ROWS_H

#include "tools/output/output.h"
#include "tools/output/table.h"

extern const column course_columns[], section_columns[], narrowing_columns[], angle_columns[];

/* A course may be a branch, or a way between two points. */
typedef void course_rows(table *rows, const results *from, const lf_course *course);
course_rows add_course_row, add_section_rows, add_narrowing_rows;

/* The rows of every branch. */
void add_survey_rows(table *rows, const results *from, const lf_survey *survey, course_rows *add);
void add_angle_rows(table *rows, const results *from, const lf_survey *survey);

/* "stenosis", "near-occlusion", or "occlusion or, on MRA, flow void". */
const char *finding_name(lf_finding finding);
const char *finding_reason(lf_finding finding); /* why it is indeterminate, or "" */

typedef struct {
    char text[LF_LABEL_SIZE];
} place_name;

/* The label of the vertex's point, else "point 3", else "furcation 17" or "end 17" with the vertex's index. */
place_name vertex_name(const lf_network *network, uint32_t vertex);

/* The point with that label, in any letter case, or else with that id. A failure's message lists the labels. */
lf_status find_point(const lf_network *network, const char *name, uint32_t *id, lf_error *err);

#endif
