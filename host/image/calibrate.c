/* What the clicks say about a scan's grey values. Each click is looked at as a bright and as a dark vessel: the lumen
 * is the extreme of the slightly blurred image beside it, and the background is where the medians over growing spheres
 * level off. The reading with the greater contrast over all clicks wins. */
#include "host/image/image.h"
#include <string.h>

#define MAX_CLICKS 32 /* more add time and no knowledge */
#define BOX 7         /* voxels round a click */
#define SHELLS 14     /* spheres with radii from 2 to 181 voxels */
#define DIRECTIONS 96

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
    return lf_quantile(typical, 3, 0.5) / (0.6745 * sqrt(6));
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

/* Inside a wide lumen the spheres level off too. The grey values at the click then stray from that level both ways
 * alike. */
static bool is_mottle(const look *seen, double drop, double deepest)
{
    return drop < 0.4 * deepest && drop < 0.6 * (seen->brightest - seen->darkest);
}

static reading read_as(const look *seen, double sign, double noise)
{
    reading found = {sign > 0 ? seen->brightest : seen->darkest, seen->shell[6], 0};
    double drop[SHELLS], deepest = 0;
    for (int s = 0; s < SHELLS; s++) {
        drop[s] = sign * (found.lumen - seen->shell[s]);
        deepest = lf_max(deepest, drop[s]);
    }
    for (int s = 0; s + 2 < SHELLS; s++)
        if (drop[s] > lf_max(0.2 * deepest, 1.3 * noise) && !is_mottle(seen, drop[s + 2], deepest) &&
            drop[s + 1] < 1.15 * drop[s] && drop[s + 2] < 1.25 * drop[s]) {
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

static void spread_directions(lf_vec directions[DIRECTIONS])
{
    for (int d = 0; d < DIRECTIONS; d++) {
        double z = (2 * d + 1.0) / DIRECTIONS - 1, angle = d * LF_PI * (3 - sqrt(5));
        directions[d] = lf_xyz(sqrt(1 - z * z) * cos(angle), sqrt(1 - z * z) * sin(angle), z);
    }
}

bool lf_image_calibrate(lf_image *image, const lf_vec *clicks, int count)
{
    int used = lf_imin(count, MAX_CLICKS);
    look looks[MAX_CLICKS];
    lf_vec directions[DIRECTIONS];
    double noises[MAX_CLICKS], lumens[MAX_CLICKS], backgrounds[MAX_CLICKS];
    spread_directions(directions);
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
    image->zero += sign * background / image->gain;
    image->gain *= sign / contrast;
    image->noise = noise / contrast;
    return true;
}
