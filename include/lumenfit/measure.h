/* Measures of a fitted network: its branches, their cross-sections, narrowings and furcations. Lengths are world
 * millimetres (RAS), angles degrees, and grades per cent. A value that cannot be given is NaN. */
#ifndef LUMENFIT_MEASURE_H
#define LUMENFIT_MEASURE_H

#include <lumenfit/network.h>
#include <lumenfit/volume.h>

#ifdef __cplusplus
extern "C" {
#endif

#define LF_OUTLINE_POINTS 32

typedef enum {
    LF_SECTION_CIRCLE,  /* the network's own, drawn toward its neighbours' shapes where only this wall is hidden */
    LF_SECTION_OUTLINE, /* followed along the wall in the grey values */
    LF_SECTION_ELLIPSE, /* a blurred ellipse fitted to the grey values, where the lumen is too narrow for that */
} lf_section_kind;

/* The lumen at right angles to the vessel. Its plane's coordinates (u, v) stand for the world position
 * `position + u * normal + v * binormal` of its station. */
typedef struct {
    lf_section_kind kind;
    float error;                     /* the standard error of the diameter, and roughly of the widths */
    double centre[2];                /* (u, v) */
    double reach[LF_OUTLINE_POINTS]; /* from there to the wall, at equal angles from +u toward +v */
    double area, diameter;           /* the diameter is that of the circle with this area */
    double least_width, greatest_width;
} lf_section;

typedef struct {
    double position[3];
    double tangent[3], normal[3], binormal[3]; /* right-handed unit vectors that do not twist along the course */
    double distance;                           /* along the course, from its start */
    double radius, lumen, support;             /* the network's */
    double curvature, torsion;                 /* per millimetre */
    uint32_t branch;                           /* its id */
    bool shared;                               /* near a furcation, where the lumen is also another branch's */
    bool in_parent;                            /* and so far within a wider one that it is not this branch's at all */
    bool by_calcium;                           /* calcium or bone lies on the wall */
    lf_section section;
} lf_station;

typedef enum {
    LF_STENOSIS,       /* graded */
    LF_NEAR_OCCLUSION, /* a thread of lumen, with a collapsed vessel beyond it; not graded */
    LF_GAP,            /* an occlusion or, on MRA, a flow void; not graded */
    /* These are indeterminate: a narrowing is suspected, but the scan cannot tell. They are not graded. */
    LF_UNRESOLVED, /* the vessel is too thin to tell narrower from dimmer */
    LF_CALCIFIED,  /* calcium hides the lumen */
    LF_UNCLEAR,    /* a neighbour hides the wall, or the outlines do not match the image */
} lf_finding;

typedef struct {
    lf_finding finding;
    float error;                   /* the standard error of `by_diameter` */
    size_t first, narrowest, last; /* indices of stations */
    double least_width, least_area;
    double reference_width, reference_area;
    size_t reference_before, reference_after; /* stations that stand for the reference; the same if it is one-sided */
    double by_diameter, by_area;
} lf_narrowing;

/* A way along the network, sampled evenly from its first vertex to its last. Read its fields freely. Only the library
 * makes and frees one. */
typedef struct {
    uint32_t from, to; /* vertex indices */
    double length, distance;
    double tortuosity;                                         /* length / distance - 1 */
    double curvature, torsion;                                 /* means of their absolute values, per millimetre */
    double mean_radius, least_radius, greatest_radius, volume; /* of the stations that are not `in_parent` */
    lf_station *stations;                                      /* at least two */
    size_t station_count;
    lf_narrowing *narrowings; /* in order along the course */
    size_t narrowing_count;
} lf_course;

/* Fails, naming the cause, if the network has no radii or, where `volume` is not NULL, was fitted to another scan.
 * Every call that makes something from a network checks this. */
LF_API lf_status lf_network_check(const lf_network *network, const lf_volume *volume, lf_error *err);

/* Each of these takes the sections from `volume`, the scan that the network was fitted to. If it is NULL, they are the
 * network's circles. */

/* Along the branch with that id. */
LF_API lf_status lf_course_of_branch(const lf_network *network, const lf_volume *volume, uint32_t branch,
                                     lf_course **out, lf_error *err);

/* Along the shortest way between the points with those ids. */
LF_API lf_status lf_course_between(const lf_network *network, const lf_volume *volume, uint32_t from, uint32_t to,
                                   lf_course **out, lf_error *err);

/* From the point in the common carotid artery to the one in the internal. The course has at most one narrowing, the
 * worst, with the NASCET grades: its reference lies 20 to 30 mm beyond it. The call fails if the ICA's point is nearer.
 */
LF_API lf_status lf_carotid_grade(const lf_network *network, const lf_volume *volume, uint32_t cca, uint32_t ica,
                                  uint32_t eca, lf_course **out, lf_error *err);

/* Grades the narrowings against the mean lumen between two distances along the course. If there are none, and the
 * narrowest place is clearly narrower than that, it becomes one. */
LF_API lf_status lf_course_set_reference(lf_course *course, double from, double to, lf_error *err);

/* The integral of ds / r^4 where the lumen is the course's own, per cubic millimetre. Poiseuille's resistance is this
 * times 8 / pi and the viscosity. */
LF_API double lf_course_resistance(const lf_course *course);

/* Accepts NULL. */
LF_API void lf_course_free(lf_course *course);

/* The angle between two branches where they meet. */
typedef struct {
    uint32_t vertex;      /* the furcation's index */
    uint32_t branches[2]; /* ids; one that arrives there comes first */
    double angle;         /* between their directions away from the furcation: 180 is straight on */
} lf_angle;

/* A whole network's measures. */
typedef struct {
    lf_course *courses; /* one for each branch, in the network's order */
    size_t course_count;
    lf_angle *angles; /* one for each pair of branches at each furcation */
    size_t angle_count;
} lf_survey;

LF_API lf_status lf_survey_create(const lf_network *network, const lf_volume *volume, lf_survey **out, lf_error *err);

/* Accepts NULL. */
LF_API void lf_survey_free(lf_survey *survey);

#ifdef __cplusplus
}
#endif
#endif
