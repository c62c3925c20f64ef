// How deep a click in the projection lands.

import type { Camera } from "./camera";
import type { Grid } from "./grid";
import type { Pixel } from "./pen";
import { state } from "./state";
import { type Vec, least, step, sub } from "./vec";
import { brightness } from "./window";

export interface Hit {
  position: Vec;
  /** The ray's greatest. */
  brightness: number;
}

/** The middle of the brightest thing on a pixel's ray, or of the nearest among equals. */
export function castRay(grid: Grid, camera: Camera, pixel: Pixel): Hit | undefined {
  const middle = camera.toWorld(pixel, state.slab ? state.cursor : camera.centre);
  const { forward } = camera;
  const [start, way] = [grid.toIndex(middle), sub(grid.toIndex(step(middle, forward, 1)), grid.toIndex(middle))];
  let far = state.slab ? state.slab / 2 : camera.reach;
  let near = -far;
  for (let k = 0; k < 3; k++) {
    const borders = [-0.49, grid.layout.size[k] - 0.51].map((border) => (border - start[k]) / way[k]);
    [near, far] = [Math.max(near, Math.min(...borders)), Math.min(far, Math.max(...borders))];
  }
  if (!(near < far)) return undefined;
  const stride = 0.5 / Math.hypot(...way);
  const along = Array.from({ length: Math.ceil((far - near) / stride) }, (_, n) =>
    brightness(grid.grey(step(start, way, near + n * stride))),
  );
  const [greatest, usual] = [Math.max(...along), Float64Array.from(along).sort()[along.length >> 2]];
  const below = (share: number): number => greatest - share * (greatest - usual);
  let first = along.findIndex((value) => value >= below(0.02));
  let last = first;
  while (along[first - 1] >= below(0.25)) first--;
  while (along[last + 1] >= below(0.25)) last++;
  return { position: step(middle, forward, near + (stride * (first + last)) / 2), brightness: greatest };
}

/** A click that just misses a thin vessel would land in noise at any depth, so a much brighter neighbour takes it. */
export function pickVessel(grid: Grid, camera: Camera, [x, y]: Pixel): Vec | undefined {
  const own = castRay(grid, camera, [x, y]);
  const around = [2, 4].flatMap((radius) =>
    Array.from({ length: 8 }, (_, n) => (n * Math.PI) / 4).flatMap(
      (angle) => castRay(grid, camera, [x + radius * Math.cos(angle), y + radius * Math.sin(angle)]) ?? [],
    ),
  );
  const bar = own ? Math.max(1.5 * own.brightness, own.brightness + 0.1) : -Infinity;
  return (least(around, (hit) => -Math.min(hit.brightness, 1), -bar) ?? own)?.position;
}
