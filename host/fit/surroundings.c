/* What lies round a vessel: fat on one side and muscle on the other, a neighbour, a sac, calcium. Each direction gets
 * its own background, and its voxels count the less the more that differs from the usual. */
#include "host/fit/disc.h"

#include "host/image/evidence.h"
#include "lib/measure/constants.h"

#define BLIND 1000 /* a doubt that leaves a direction no say */

void lf_guess_greys(const lf_image *image, lf_graph *graph)
{
    for (int n = 0; n < graph->nodes.count; n++) {
        lf_node *node = &graph->nodes.at[n];
        if (!isnan(node->lumen))
            continue;
        lf_tube tube = lf_tube_of(graph, &graph->links.at[lf_incident(graph, n, 0)]);
        double core, ring[LF_SECTORS];
        lf_probe_core(image, &tube, &core);
        lf_probe_ring(image, &tube, 2, 0.5, ring);
        const double shown = lf_clamp(node->radius / lf_image_stretch(image, tube.across[0]) - LF_RESOLVED_WIDTH, 0, 1);
        /* A thin core is dimmed by blur, and one by calcium is bloomed, so they say nothing about the lumen. */
        node->lumen = lf_holds_calcium(image, &tube, 0.8)
                          ? 1
                          : lf_max(core < 1 ? core + image->noise : core, lf_mix(1, 0.2, shown));
        node->background = lf_min(lf_sector_median(ring), 0.3 * node->lumen);
    }
}

/* The part of a difference that stands out from noise of this size. */
static double beyond_noise(double difference, double noise)
{
    return difference * lf_max(1 - lf_square(noise / (fabs(difference) + 1e-12)), 0);
}

/* Calcium on the wall spreads its glare into the lumen, and the tracing takes the two for one vessel. Then only the
 * darker half of the directions says where the wall is. */
static bool doubt_glare(const lf_image *image, const lf_tube *tube, double lumen, const double near[LF_SECTORS],
                        lf_line *line)
{
    double glare[LF_SECTORS], wall[LF_SECTORS], most = 0;
    lf_probe_ring(image, tube, 0, -0.35, glare);
    for (int s = 0; s < LF_SECTORS; s++)
        most = lf_max(most, lf_max(glare[s], near[s]));
    if (most < image->ceiling + 2 * image->noise)
        return false;
    lf_probe_ring(image, tube, 0, 0, wall);
    for (int s = 0; s < LF_SECTORS; s++)
        glare[s] = lf_max(lf_max(glare[s], wall[s]), near[s]);
    double usual = lf_sector_median(glare);
    for (int s = 0; s < LF_SECTORS; s++)
        line->doubt[s] = glare[s] > lf_max(usual, lumen) ? BLIND : line->doubt[s];
    return true;
}

void lf_survey_surroundings(lf_fit *fit, bool placed)
{
    const lf_image *image = &fit->scan->image;
    double gap = lf_max(1.7 * fit->learnt->blur, 1);
    for (int l = 0; l < fit->frames.count; l++) {
        const lf_frame *frame = &fit->frames.at[l];
        const lf_link *link = &fit->graph->links.at[frame->link];
        lf_tube tube = lf_tube_of(fit->graph, link);
        tube.across[0] = frame->across[0];
        tube.across[1] = frame->across[1];
        double near[LF_SECTORS], far[LF_SECTORS];
        double voxels = lf_probe_ring(image, &tube, gap, 0, near);
        lf_probe_ring(image, &tube, gap + 1.3, 0.1, far);
        double usual_near = lf_sector_median(near), usual_far = lf_sector_median(far);
        double noise = 2 * fit->learnt->noise / sqrt(voxels);
        for (int s = 0; s < LF_SECTORS; s++) {
            /* A wall that is only misplaced shows in the near ring alone. */
            double a = near[s] - usual_near, b = far[s] - usual_far;
            double offset = beyond_noise(a * b <= 0 ? 0 : fabs(a) < fabs(b) ? a : b, noise);
            fit->lines.at[l].offset[s] = placed ? (float)offset : 0;
            fit->lines.at[l].doubt[s] = (float)(fabs(offset) / fit->learnt->noise);
        }
        const lf_node *nodes = fit->graph->nodes.at;
        if (doubt_glare(image, &tube, (nodes[link->from].lumen + nodes[link->to].lumen) / 2, near, &fit->lines.at[l]))
            for (int next = lf_imax(l - 1, 0); next <= lf_imin(l + 1, fit->frames.count - 1); next++)
                fit->frames.at[next].by_calcium = true;
    }
}
