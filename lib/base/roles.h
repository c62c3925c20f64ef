/* The roles of points, as files, listings and the viewer spell them. */
#ifndef LF_ROLES_H
#define LF_ROLES_H

#include <lumenfit/network.h>

extern const char *const lf_role_names[LF_ANCHOR + 1];

#endif
