/* Collecting the figures. */
#include "bench.h"

#include <stdlib.h>
#include <string.h>

json_t *recorded(void)
{
    static json_t *rows;
    if (!rows)
        rows = json_array();
    return rows;
}

void record(const char *input_name, const char *what, double value, const char *unit)
{
    static const char *last = "";
    if (strcmp(input_name, last) != 0)
        printf("\n%s\n", input_name);
    last = input_name;
    printf("  %-58s %9.*f %s\n", what, value < 10 ? 2 : value < 100, value, unit);
    fflush(stdout);
    json_array_append_new(
        recorded(), json_pack("{s:s, s:s, s:f, s:s}", "input", input_name, "what", what, "value", value, "unit", unit));
}
