// Voxels and their place in the world.

import { type Vec, clamp, cross, dot, length, perAxis, scale, step, sub } from "./vec";

export interface GridLayout {
  size: Vec;
  /** The first voxel's centre, and the way to the next voxel along each axis. */
  origin: Vec;
  steps: [Vec, Vec, Vec];
  /** grey value = slope * voxel + intercept */
  slope: number;
  intercept: number;
}

export class Grid {
  /** The finest spacing. */
  readonly spacing: number;
  readonly centre: Vec;
  readonly corners: Vec[];
  /** How each index grows with the position; each is at right angles to that axis's slices. */
  readonly gradients: Vec[];

  constructor(
    readonly layout: GridLayout,
    readonly voxels: Uint16Array,
  ) {
    const { steps, size } = layout;
    const volume = dot(steps[0], cross(steps[1], steps[2]));
    this.gradients = steps.map((_, k) => scale(cross(steps[(k + 1) % 3], steps[(k + 2) % 3]), 1 / volume));
    this.spacing = Math.min(...steps.map(length));
    this.centre = this.toWorld(perAxis((k) => (size[k] - 1) / 2));
    this.corners = Array.from({ length: 8 }, (_, bits) =>
      this.toWorld(perAxis((k) => ((bits >> k) & 1) * size[k] - 0.5)),
    );
  }

  toWorld(index: Vec): Vec {
    return this.layout.steps.reduce((at, along, k) => step(at, along, index[k]), this.layout.origin);
  }

  toIndex(position: Vec): Vec {
    const offset = sub(position, this.layout.origin);
    return perAxis((k) => dot(offset, this.gradients[k]));
  }

  contains(position: Vec): boolean {
    return this.toIndex(position).every((index, k) => index > -0.5 && index < this.layout.size[k] - 0.5);
  }

  nearestInside(position: Vec): Vec {
    const index = this.toIndex(position);
    return this.toWorld(perAxis((k) => clamp(index[k], 0, this.layout.size[k] - 1)));
  }

  /** The grey value at an index, interpolated. The border continues outward. */
  grey(index: Vec): number {
    const { size, slope, intercept } = this.layout;
    const low = perAxis((k) => clamp(Math.floor(index[k]), 0, size[k] - 2));
    const [x, y, z] = perAxis((k) => clamp(index[k] - low[k], 0, 1));
    const row = (at: number): number => (1 - x) * this.voxels[at] + x * this.voxels[at + 1];
    const slice = (at: number): number => (1 - y) * row(at) + y * row(at + size[0]);
    const first = (low[2] * size[1] + low[1]) * size[0] + low[0];
    return slope * ((1 - z) * slice(first) + z * slice(first + size[0] * size[1])) + intercept;
  }
}
