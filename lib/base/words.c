#include "lib/base/words.h"

#include "lib/base/array.h"

#include <ctype.h>
#include <string.h>

bool lf_spells(const char *text, size_t length, const char *choices)
{
    for (const char *c = choices, *end = text + length;; c++) {
        for (const char *t = text;; t++, c++) {
            while (t < end && isblank((unsigned char)*t))
                t++;
            c += *c == ' ';
            bool spent = !*c || *c == '|';
            if (t == end && spent)
                return true;
            if (t == end || spent || tolower((unsigned char)*t) != tolower((unsigned char)*c))
                break;
        }
        if (!(c = strchr(c, '|')))
            return false;
    }
}

bool lf_is_one_of(const char *text, const char *choices)
{
    return lf_spells(text, strlen(text), choices);
}

double lf_unit_length(const char *name)
{
    static const struct {
        const char *names;
        double length;
    } units[] = {{"mm|millimeter|millimeters|millimetre|millimetres", 1},
                 {"um|µm|μm|micron|microns|micrometer|micrometers|micrometre|micrometres", 1e-3},
                 {"nm|nanometer|nanometers|nanometre|nanometres", 1e-6},
                 {"cm|centimeter|centimeters|centimetre|centimetres", 10},
                 {"m|meter|meters|metre|metres", 1000}};
    for (int u = 0; u < LF_COUNT(units); u++)
        if (lf_is_one_of(name, units[u].names))
            return units[u].length;
    return 0;
}
