/* Telling a spreadsheet's summary rows from points. */
#include "lib/base/words.h"
#include "lib/points/point_table.h"

#include <string.h>

static bool says(const char *cell, const char *words)
{
    return lf_spells(cell, strcspn(cell, ":.("), words);
}

bool lf_names_summary(const char *cell)
{
    return says(cell,
                "total|totals|grand total|sum|mean|average|avg|sd|std|stdev|stddev|standard deviation|variance|count|"
                "25%|50%|75%|summe|gesamt|mittelwert|moyenne|somme|promedio|totale");
}

bool lf_is_order_statistic(const char *cell, const double position[3], const lf_sketch *earlier)
{
    const bool least = says(cell, "min|minimum"), most = says(cell, "max|maximum");
    if (earlier->points.count < 2 || !(least || most || says(cell, "median")))
        return false;
    for (int k = 0; k < 3; k++) {
        int below = 0, above = 0;
        LF_EACH (const lf_point, point, earlier->points) {
            below += point->position[k] < position[k];
            above += point->position[k] > position[k];
        }
        const int count = earlier->points.count;
        if (least ? below || above == count : most ? above || below == count : 2 * below > count || 2 * above > count)
            return false;
    }
    return true;
}
