#include "lib/base/roles.h"

const char *const lf_role_names[] = {
    [LF_OUTLET] = "outlet", [LF_INLET] = "inlet", [LF_WAYPOINT] = "waypoint", [LF_ANCHOR] = "anchor"};
