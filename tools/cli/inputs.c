#include "tools/cli/inputs.h"

struct poptOption volume_table[] = {POPT_TABLEEND}, point_table[] = {POPT_TABLEEND};

int read_volume(const char *path, lf_volume **out)
{
    lf_error err;
    if (lf_volume_read(path, out, &err) != LF_OK)
        return fail("%s", err.message);
    if (lf_volume_get_warning(*out)[0])
        warn("%s: %s", path, lf_volume_get_warning(*out));
    return EXIT_DONE;
}

int read_scan(const char *path, lf_volume **out)
{
    return read_volume(path, out);
}

bool has_listed_points(void)
{
    return false;
}

int read_points(const char *path, const lf_volume *scan, lf_network **out)
{
    (void)scan;
    lf_error err;
    return lf_network_read(path, out, &err) == LF_OK ? EXIT_DONE : fail("%s", err.message);
}

int read_first_points(const char *path, const lf_volume *scan, lf_network **out)
{
    return read_points(path, scan, out);
}
