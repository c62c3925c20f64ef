/* The subcommands of lumenfit. */
#ifndef COMMANDS_H
#define COMMANDS_H

#include "tools/common/command.h"

extern const command extract_command, view_command, measure_command, stenosis_command, carotid_command, export_command,
    compare_command, info_command, demo_command, phantom_command, devices_command, selftest_command;

#endif
