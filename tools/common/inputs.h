/* Reading the user's volumes and points, with the options that say how. Each function reports its own failure, and
 * returns an exit status. */
#ifndef INPUTS_H
#define INPUTS_H

#include "tools/common/command.h"

extern struct poptOption volume_table[], point_table[], space_table[];
#define VOLUME_OPTIONS                                                                                                 \
    {                                                                                                                  \
        NULL, 0, POPT_ARG_INCLUDE_TABLE, volume_table, 0, NULL, NULL                                                   \
    }
#define POINT_OPTIONS                                                                                                  \
    {                                                                                                                  \
        NULL, 0, POPT_ARG_INCLUDE_TABLE, point_table, 0, NULL, NULL                                                    \
    }

#define SPACE_OPTION                                                                                                   \
    {                                                                                                                  \
        NULL, 0, POPT_ARG_INCLUDE_TABLE, space_table, 0, NULL, NULL                                                    \
    }

/* Without --frame, read_scan() is to take the first frame of a series, not refuse it. */
void default_to_first_frame(void);

/* What --space says. */
lf_space given_space(void);
const char *space_name(lf_space which);

/* The scan, as the options say. */
int read_scan(const char *path, lf_volume **out);

/* Any other volume, such as a mask. */
int read_volume(const char *path, lf_volume **out);

/* Whether the options themselves give points. */
bool has_listed_points(void);

/* The points in `path`, which may be NULL, followed by those that the options give. */
int read_first_points(const char *path, const lf_volume *scan, lf_network **out);

/* The points in a further file. */
int read_points(const char *path, const lf_volume *scan, lf_network **out);

#endif
