#include "host/image/image.h"

lf_image lf_image_of(const lf_volume *volume)
{
    const lf_volume_layout *layout = &volume->layout;
    const lf_vec *step = volume->to_world.column;
    lf_image image = {.volume = volume,
                      .zero = -layout->intercept / layout->slope,
                      .gain = layout->slope,
                      .ceiling = INFINITY,
                      .scatter = INFINITY};
    image.unit = lf_min(lf_min(lf_length(step[0]), lf_length(step[1])), lf_length(step[2]));

    lf_vec x = lf_unit(step[0]), y = lf_unit(lf_across(step[1], x)), z = lf_unit(lf_across(lf_across(step[2], x), y));
    image.grid_to_world = (lf_affine){{lf_scale(x, image.unit), lf_scale(y, image.unit), lf_scale(z, image.unit)},
                                      volume->to_world.origin};
    lf_affine_invert(&image.grid_to_world, &image.world_to_grid);
    for (int k = 0; k < 3; k++) {
        image.size[k] = (int)layout->size[k];
        image.index_to_grid.column[k] = lf_affine_turn(&image.world_to_grid, step[k]);
        image.spacing[k] = lf_length(image.index_to_grid.column[k]);
    }
    lf_affine_invert(&image.index_to_grid, &image.grid_to_index);
    return image;
}

void lf_image_sample(const lf_image *image, lf_vec *positions, int count, double *out)
{
    for (int i = 0; i < count; i++)
        positions[i] = lf_affine_turn(&image->grid_to_index, positions[i]);
    lf_volume_interpolate(image->volume, positions, count, image->zero, image->gain, out);
}

lf_vec lf_image_inside(const lf_image *image, lf_vec position)
{
    lf_vec index = lf_affine_turn(&image->grid_to_index, position);
    for (int k = 0; k < 3; k++)
        index.v[k] = lf_clamp(index.v[k], 0, image->size[k] - 1);
    return lf_affine_turn(&image->index_to_grid, index);
}

double lf_image_grey(const lf_image *image, double scaled)
{
    return (scaled / image->gain + image->zero) * image->volume->layout.slope + image->volume->layout.intercept;
}
