/* What the clicks say about a scan's grey values. Each click is looked at as a bright and as a dark vessel: the lumen
 * is the extreme of the slightly blurred image beside it, and the background is where the medians over growing spheres
 * level off. The reading with the greater contrast over all clicks wins. */
#include "host/image/evidence.h"
#include "lib/measure/constants.h"

#include <string.h>

#define MAX_CLICKS 32 /* more add time and no knowledge */
#define BOX 7         /* voxels round a click */
#define SHELLS 14     /* spheres with radii from 2 to 181 voxels */
#define DIRECTIONS 96
#define SAMPLES 256 /* along a network */
#define NOISE_SAMPLES 16

typedef struct {
    double brightest, darkest;
    double shell[SHELLS];
} look;

typedef struct {
    double lumen, background, radius;
} reading;

static double shell_radius(int shell)
{
    return 2 * pow(2, 0.5 * shell);
}

/* The border continues outward. */
static double voxel_at(const lf_image *image, const int index[3])
{
    int64_t voxel = 0;
    for (int k = 2; k >= 0; k--)
        voxel = voxel * image->size[k] + lf_iclamp(index[k], 0, image->size[k] - 1);
    float value;
    lf_volume_convert(image->volume, voxel, 1, image->zero, image->gain, &value);
    return value;
}

enum { SIDE = 7, PLACES = SIDE * SIDE * SIDE };

/* The median size of the second differences, at the half of the places whose level is nearest to the usual one. That
 * leaves out the vessel's wall, and does not favour quiet noise, whose level is independent of its differences. */
static double typical_bend(const double levels[PLACES], double bends[PLACES])
{
    double scratch[PLACES];
    memcpy(scratch, levels, sizeof scratch);
    double usual = lf_quantile(scratch, PLACES, 0.5);
    for (int i = 0; i < PLACES; i++)
        scratch[i] = fabs(levels[i] - usual);
    double near = lf_quantile(scratch, PLACES, 0.5);
    int count = 0;
    for (int i = 0; i < PLACES; i++)
        if (fabs(levels[i] - usual) <= near)
            bends[count++] = fabs(bends[i]);
    return lf_quantile(bends, count, 0.5);
}

/* From second differences on a sparse lattice round the click. They span two voxels each way, since neighbours share
 * their noise. The middle one of the three axes counts. */
static double noise_near(const lf_image *image, lf_vec click)
{
    enum { SPAN = 24, STEP = 2 };
    lf_vec centre = lf_affine_turn(&image->grid_to_index, click);
    int lattice[3][SIDE];
    for (int k = 0; k < 3; k++) {
        double last = image->size[k] - 1 - STEP, span = lf_clamp(last - STEP, 0, SPAN);
        for (int i = 0; i < SIDE; i++)
            lattice[k][i] = (int)(lf_clamp(centre.v[k] - span / 2, STEP, last - span) + span * i / (SIDE - 1));
    }
    double typical[3];
    for (int k = 0; k < 3; k++) {
        double levels[PLACES] = {0}, bends[PLACES] = {0};
        for (int i = 0; i < PLACES; i++) {
            int index[3] = {lattice[0][i % SIDE], lattice[1][i / SIDE % SIDE], lattice[2][i / SIDE / SIDE]};
            index[k] -= STEP;
            for (int tap = 0; tap < 3; tap++, index[k] += STEP) {
                double value = voxel_at(image, index);
                levels[i] += value;
                bends[i] += tap == 1 ? -2 * value : value;
            }
        }
        typical[k] = typical_bend(levels, bends);
    }
    return lf_quantile(typical, 3, 0.5) / (LF_MEDIAN_DEVIATION * sqrt(6));
}

static void find_extremes(const lf_image *image, lf_vec click, look *seen)
{
    double box[BOX * BOX * BOX];
    lf_vec centre = lf_affine_turn(&image->grid_to_index, click);
    const int corner[] = {(int)lround(centre.x) - BOX / 2, (int)lround(centre.y) - BOX / 2,
                          (int)lround(centre.z) - BOX / 2};
    for (int i = 0; i < BOX * BOX * BOX; i++)
        box[i] = voxel_at(image, (int[]){corner[0] + i % BOX, corner[1] + i / BOX % BOX, corner[2] + i / BOX / BOX});
    for (int k = 0, stride = 1; k < 3; k++, stride *= BOX) {
        double side = 0.22 / lf_square(image->spacing[k]), blurred[BOX * BOX * BOX];
        for (int i = stride; i < BOX * BOX * BOX - stride; i++)
            blurred[i] = box[i] + side * (box[i - stride] - 2 * box[i] + box[i + stride]);
        for (int i = stride; i < BOX * BOX * BOX - stride; i++)
            box[i] = blurred[i];
    }
    seen->brightest = -INFINITY;
    seen->darkest = INFINITY;
    for (int i = 0; i < BOX * BOX * BOX; i++) {
        int x = i % BOX - BOX / 2, y = i / BOX % BOX - BOX / 2, z = i / BOX / BOX - BOX / 2;
        if (x * x + y * y + z * z <= 6) {
            seen->brightest = lf_max(seen->brightest, box[i]);
            seen->darkest = lf_min(seen->darkest, box[i]);
        }
    }
}

/* Spheres that lie mostly outside the volume repeat the last one inside it. */
static void measure_shells(const lf_image *image, lf_vec click, const lf_vec directions[DIRECTIONS], look *seen)
{
    for (int s = 0; s < SHELLS; s++) {
        lf_vec at[DIRECTIONS];
        double values[DIRECTIONS], radius = shell_radius(s);
        int count = 0;
        for (int d = 0; d < DIRECTIONS; d++) {
            at[count] = lf_step(click, directions[d], radius);
            count += s == 0 || lf_volume_contains(image->volume, lf_affine_apply(&image->grid_to_world, at[count]));
        }
        lf_image_sample(image, at, count, values);
        seen->shell[s] = count >= DIRECTIONS / 8 ? lf_quantile(values, count, 0.5) : seen->shell[s - 1];
    }
}

/* Inside a wide, uneven lumen the spheres level off too, but not for long. */
static reading read_as(const look *seen, double sign, double noise)
{
    reading found = {sign > 0 ? seen->brightest : seen->darkest, seen->shell[6], 0};
    double drop[SHELLS], deepest = 0;
    for (int s = 0; s < SHELLS; s++) {
        drop[s] = sign * (found.lumen - seen->shell[s]);
        deepest = lf_max(deepest, drop[s]);
    }
    for (int s = 0; s + 2 < SHELLS; s++)
        if (drop[s] > lf_max(0.2 * deepest, 1.3 * noise) && drop[s + 1] < 1.15 * drop[s] &&
            drop[s + 2] < 1.25 * drop[s] && drop[lf_imin(s + 6, SHELLS - 1)] < 1.8 * drop[s]) {
            int wall = 0;
            while (wall < s && drop[wall] < 0.5 * drop[s])
                wall++;
            found.background = seen->shell[s + 2];
            found.radius = shell_radius(wall) / 1.3;
            break;
        }
    return found;
}

/* The sum of the clicks' contrasts. A click in a lumen beside a brighter structure must not read as a dark vessel,
 * so each counts only as far as the wider surroundings agree, unless its vessel is so wide as to be among them. */
static double weigh_polarity(const look *looks, int count, double sign, double noise)
{
    double sum = 0;
    for (int c = 0; c < count; c++) {
        reading found = read_as(&looks[c], sign, noise);
        double contrast = sign * (found.lumen - found.background), wider = sign * (found.lumen - looks[c].shell[7]);
        sum += found.radius > 8 ? contrast : lf_min(contrast, lf_max(wider, 0));
    }
    return sum;
}

/* Makes two scaled grey values the new 0 and 1. Only CT has a background as far below zero as lung. */
static void rescale(lf_image *image, double background, double lumen)
{
    image->zero += background / image->gain;
    image->gain /= lumen - background;
    image->noise /= fabs(lumen - background);
    const double dark = lf_image_grey(image, 0), bright = lf_image_grey(image, 1);
    const bool in_lung = dark < LF_LUNG && dark > LF_AIR && bright > 1.5 * LF_TISSUE;
    image->tissue = in_lung ? (LF_TISSUE - dark) / (bright - dark) : -INFINITY;
}

bool lf_image_calibrate(lf_image *image, const lf_vec *clicks, int count)
{
    int used = lf_imin(count, MAX_CLICKS);
    look looks[MAX_CLICKS];
    lf_vec directions[DIRECTIONS];
    double noises[MAX_CLICKS], lumens[MAX_CLICKS], backgrounds[MAX_CLICKS];
    for (int d = 0; d < DIRECTIONS; d++)
        directions[d] = lf_sphere_direction(d, DIRECTIONS);
    for (int c = 0; c < used; c++) {
        lf_vec click = clicks[c * count / used];
        noises[c] = noise_near(image, click);
        find_extremes(image, click, &looks[c]);
        measure_shells(image, click, directions, &looks[c]);
    }
    double noise = lf_quantile(noises, used, 0.5);
    double sign = weigh_polarity(looks, used, -1, noise) > 1.2 * weigh_polarity(looks, used, 1, noise) ? -1 : 1;
    for (int c = 0; c < used; c++) {
        reading found = read_as(&looks[c], sign, noise);
        lumens[c] = sign * found.lumen;
        backgrounds[c] = sign * found.background;
        image->widest = lf_max(image->widest, found.radius);
    }
    double background = lf_quantile(backgrounds, used, 0.5), contrast = lf_quantile(lumens, used, 0.5) - background;
    if (contrast <= 0) /* most clicks are in a flat background */
        contrast = lf_quantile(lumens, used, 1) - background;
    if (contrast <= 0)
        return false;
    image->noise = noise;
    rescale(image, sign * background, sign * (background + contrast));
    image->ceiling = LF_FIRST_CEILING;
    return true;
}

/* ---- Along the network ---- */

typedef struct {
    lf_vec at;
    lf_evidence evidence;
} sample;

static double signal_of(const sample *s)
{
    return s->evidence.width * lf_min(s->evidence.core - lf_max(s->evidence.surround, 0), 1);
}

static int widest_first(const void *a, const void *b)
{
    const sample *p = a, *q = b;
    return (signal_of(p) < signal_of(q)) - (signal_of(p) > signal_of(q));
}

/* Spreads the samples evenly, and keeps those that show a tube that is not bone. */
static int take_samples(const lf_image *image, const lf_graph *graph, sample samples[SAMPLES], double *scatter)
{
    double total = 0, passed = 0, scatters[SAMPLES];
    int taken = 0, count = 0;
    LF_EACH (const lf_link, link, graph->links)
        total += lf_link_length(graph, link);
    LF_EACH (const lf_link, link, graph->links) {
        const lf_node *a = &graph->nodes.at[link->from], *b = &graph->nodes.at[link->to];
        const double length = lf_link_length(graph, link);
        for (; taken < SAMPLES && total * (taken + 0.5) / SAMPLES < passed + length; taken++) {
            const double t = (total * (taken + 0.5) / SAMPLES - passed) / length;
            const lf_vec at = lf_between(a->at, b->at, t);
            const lf_tube tube = lf_tube_at(at, lf_unit(lf_sub(b->at, a->at)), lf_mix(a->radius, b->radius, t));
            lf_evidence e = lf_evidence_at(image, &tube);
            scatters[taken] = e.scatter;
            if (e.width < LF_PLAIN_WIDTH)
                e.core = lf_max(e.core, lf_image_at(image, at));
            if (e.core < lf_image_bone(image) &&
                e.core - e.surround > LF_SUPPORTED * lf_evidence_deviation(image, e.scatter, e.voxels))
                samples[count++] = (sample){at, e};
        }
        passed += length;
    }
    *scatter = taken ? lf_quantile(scatters, taken, 0.5) : INFINITY;
    return count;
}

/* Whether more than a speck of the box round the samples is air, which only CT shows, or outshines their lumen. That
 * counts only if the lumen is `plain` to see, or it may be the trunk of a dim twig. */
static bool finds_bone(const lf_image *image, const sample *samples, int count, bool plain)
{
    enum { ACROSS = 16, MARGIN = 20 };
    lf_vec low = samples->at, high = low;
    for (int i = 0; i < 3 * count; i++) {
        low.v[i % 3] = lf_min(low.v[i % 3], samples[i / 3].at.v[i % 3] - MARGIN);
        high.v[i % 3] = lf_max(high.v[i % 3], samples[i / 3].at.v[i % 3] + MARGIN);
    }
    low = lf_image_inside(image, low);
    high = lf_image_inside(image, high);
    int bright = 0;
    for (int i = 0; i < ACROSS * ACROSS * ACROSS; i++) {
        lf_vec at;
        for (int k = 0, rest = i; k < 3; k++, rest /= ACROSS)
            at.v[k] = lf_mix(low.v[k], high.v[k], (rest % ACROSS + 0.5) / ACROSS);
        const double grey = lf_image_at(image, at);
        bright +=
            (plain && grey > LF_FIRST_CEILING + 2 * image->noise) ||
            (grey < -1 - 2 * image->noise && lf_image_grey(image, grey) < LF_LUNG && lf_image_grey(image, 1) < -LF_AIR);
    }
    return bright > LF_BONY * ACROSS * ACROSS * ACROSS;
}

/* Blur dims what is thin, so the lumen is read in the wider part of the network. Calcium only ever adds to it, so its
 * unevenness is read below its median. */
bool lf_image_learn(lf_image *image, const lf_graph *graph)
{
    sample samples[SAMPLES];
    double values[SAMPLES], scatter;
    const int count = take_samples(image, graph, samples, &scatter);
    if (count < SAMPLES / 16)
        return false;
    for (int i = 0; i < NOISE_SAMPLES; i++)
        values[i] = noise_near(image, samples[i * count / NOISE_SAMPLES].at);
    double noise = 0; /* whole grey values make a median jump */
    for (int rank = NOISE_SAMPLES / 4; rank < 3 * NOISE_SAMPLES / 4; rank++)
        noise += 2 * lf_quantile(values, NOISE_SAMPLES, rank / (NOISE_SAMPLES - 1.0)) / NOISE_SAMPLES;
    for (int i = 0; i < count; i++)
        values[i] = samples[i].evidence.surround;
    const double background = lf_quantile(values, count, 0.5);
    qsort(samples, (size_t)count, sizeof *samples, widest_first);
    int wide = count / 4;
    while (wide < count && signal_of(&samples[wide]) > LF_PLAIN_WIDTH)
        wide++;
    for (int i = 0; i < wide; i++)
        values[i] = samples[i].evidence.core;
    const double lumen = lf_quantile(values, wide, 0.5), dim = lf_quantile(values, wide, 0.16);
    if (lumen <= background)
        return false;
    image->noise = noise;
    rescale(image, background, lumen);
    image->unevenness = (lumen - dim) / (lumen - background);
    image->ceiling = lf_ceiling(image->unevenness);
    image->scatter = scatter / lf_square(lumen - background);
    const double width = samples[wide / 2].evidence.width;
    image->bony = finds_bone(image, samples, count, width > LF_PLAIN_WIDTH);
    if (!image->bony && width < LF_RESOLVED_WIDTH) /* blur has dimmed all of it, and its trunk may be far brighter */
        image->ceiling = lf_max(image->ceiling, LF_FIRST_CEILING * LF_PLAIN_WIDTH / width);
    image->learnt = true;
    return true;
}

/* ---- Label maps ---- */

/* In a label map, a row keeps its value until it falls straight to 0. In a scan, noise or blur changes it. */
bool lf_image_has_labels(const lf_image *image)
{
    enum { ROWS = 4096, RUN = 256, ENOUGH = 2000 };
    const int64_t rows = (int64_t)image->size[1] * image->size[2], stride = (rows / ROWS) | 1;
    const lf_image plain = lf_image_of(image->volume);
    int64_t repeats = 0, borders = 0, changes = 0;
    float least = INFINITY, greatest = 0, values[RUN];
    for (int64_t row = 0; row < rows && changes < repeats + ENOUGH; row += stride)
        for (int x = 0, count; (count = lf_imin(RUN, image->size[0] - x)) > 1; x += RUN) {
            lf_volume_convert(image->volume, row * image->size[0] + x, count, plain.zero, plain.gain, values);
            for (int i = 1; i < count; i++) {
                if (values[i] < 0 || values[i] != floorf(values[i]))
                    return false;
                *(values[i] == values[i - 1] ? &repeats : &changes) += values[i] > 0 && values[i - 1] > 0;
                borders += (values[i] > 0) != (values[i - 1] > 0);
                least = values[i] > 0 && values[i] < least ? values[i] : least;
                greatest = values[i] > greatest ? values[i] : greatest;
            }
        }
    return least < greatest && 2 * changes < borders && 4 * changes < repeats;
}
