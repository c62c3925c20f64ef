/* The report: one HTML page that needs no other file, and runs no script. */
#ifndef PAGE_H
#define PAGE_H

#include "tools/output/output.h"
#include "tools/output/overview.h"

lf_status write_report(results *from, const char *path, lf_error *err);

/* A course's straightened views over the plot of its diameter, as an SVG element. */
lf_status put_profile(lf_text *page, const lf_course *course, const lf_volume *volume, const lf_projections *greys,
                      lf_error *err);

/* A few words for a narrowing, such as "63 %". */
void put_grade(lf_text *page, const lf_narrowing *narrowing);

#endif
