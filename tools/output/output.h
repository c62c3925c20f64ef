/* The files that can be made from a network, each chosen by the end of its name. Nothing here prints or exits. */
#ifndef OUTPUT_H
#define OUTPUT_H

#include <lumenfit/lumenfit.h>

typedef struct {
    int round;         /* use the network's circles, even where there is a volume */
    int open;          /* leave a surface's ends without caps */
    double extension;  /* the length of a surface's straight extensions, in diameters */
    double fineness;   /* of a surface's triangles; 0 means 1, and 2 halves their edges */
    const char *along; /* what to straighten: a branch's id, or two points as "FROM,TO"; NULL for the longest branch */
} output_options;

/* What outputs are made from. Call results_forget() when done, and whenever the network or the options change. */
typedef struct {
    const lf_network *network;
    const lf_volume *volume; /* may be NULL, unless an output needs it */
    lf_device *device;       /* likewise */
    output_options options;
    const char *volume_name, *network_name; /* for tables and the report; each may be NULL */
    const char *command_line;               /* likewise */
    lf_survey *survey;                      /* made when first asked for */
    lf_surface *surface;                    /* likewise */
    lf_course *carotid;                     /* with the NASCET grades, if those were asked for */
    lf_error ungraded;                      /* why there are none, if that is known already */
    char note[512];                         /* what the user should know about the last output written, or "" */
} results;

/* The measures of every branch, from the volume unless there is none or the options say `round`. */
lf_status results_survey(results *self, const lf_survey **out, lf_error *err);
void results_forget(results *self);

/* The network's name, else the volume's, else "". */
const char *results_name(const results *self);

enum { NEEDS_VOLUME = 1, NEEDS_DEVICE = 2, NEEDS_GRADE = 4 };

typedef struct {
    const char *ending; /* such as ".graph.vtp"; NULL ends a list */
    const char *about;
    unsigned needs;
    lf_status (*write)(results *from, const char *path, lf_error *err); /* the path need not have the ending */
} output_kind;

extern const output_kind network_outputs[], centreline_outputs[], table_outputs[], nascet_outputs[], surface_outputs[],
    mask_outputs[], picture_outputs[];

/* Kind number `index`, or NULL past the last. */
const output_kind *output_kind_at(size_t index);

/* The kind with the longest ending that `path` has, in any letter case, or NULL. */
const output_kind *find_output_kind(const char *path);

/* On failure an existing file is left as it was. */
lf_status write_output(results *from, const output_kind *kind, const char *path, lf_error *err);

#endif
