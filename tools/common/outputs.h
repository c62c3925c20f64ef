/* The -o option, and those that shape the outputs. */
#ifndef OUTPUTS_H
#define OUTPUTS_H

#include "tools/common/command.h"
#include "tools/output/output.h"

extern struct poptOption output_table[];
#define OUTPUT_OPTIONS                                                                                                 \
    {                                                                                                                  \
        NULL, 0, POPT_ARG_INCLUDE_TABLE, output_table, 0, "Outputs:", NULL                                             \
    }

bool any_outputs(void);
output_options chosen_options(void);

/* What the outputs asked for need, as NEEDS_ flags. */
unsigned output_needs(void);

/* No output may replace these files. `paths` ends in NULL, or is NULL, and must stay valid. */
void protect_inputs(const char *const *paths);

/* Each finds what can be known before the work, so that it is not done in vain, and returns an exit status. */
int check_writable(const char *path);
int check_outputs(const command *self);

/* Fails if one of the paths checked so far is a file that the volume was read from. */
int protect_sources(const lf_volume *volume);

/* Writes one output, reports what there is to say of it, and returns an exit status. */
int write_one(results *from, const output_kind *kind, const char *path);

/* Gives `from` the options, tries every output, and returns an exit status. */
int write_outputs(results *from);

/* For --help. */
void print_output_kinds(void);

#endif
