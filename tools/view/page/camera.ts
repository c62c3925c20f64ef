// How a pane looks at the world: a parallel projection, as radiologists orient it.

import type { Grid } from "./grid";
import type { Pixel } from "./pen";
import { type Vec, cross, dot, least, scale, step, sub, unit } from "./vec";

export type Plane = "axial" | "coronal" | "sagittal";

/** Each plane's world axis, and the screen's right and up. */
const PLANES: Record<Plane, [number, Vec, Vec]> = {
  sagittal: [0, [0, -1, 0], [0, 0, 1]],
  coronal: [1, [-1, 0, 0], [0, 0, 1]],
  axial: [2, [-1, 0, 0], [0, 1, 0]],
};

/** For each world axis, the grid's axis that runs most nearly along it. */
function matchAxes(grid: Grid): number[] {
  const orders = [
    [0, 1, 2],
    [0, 2, 1],
    [1, 0, 2],
    [1, 2, 0],
    [2, 0, 1],
    [2, 1, 0],
  ];
  const misfit = (order: number[]): number =>
    -order.reduce((sum, axis, k) => sum + Math.abs(unit(grid.layout.steps[axis])[k]), 0);
  return least(orders, misfit) ?? orders[0];
}

export class Camera {
  /** The grid's axis that a slice lies across; null for the projection. */
  readonly axis: number | null = null;
  right: Vec = PLANES.coronal[1];
  up: Vec = PLANES.coronal[2];
  /** What is in the middle of the pane. */
  centre: Vec;

  zoom = 1;
  width = 1;
  height = 1;
  /** A small pane cannot show a whole large scan usefully, so it shows a part, at two pixels to a voxel. */
  small = false;
  private extent = [1, 1];

  /** A slice follows the voxels, so that an oblique scan is shown as it was taken. */
  constructor(
    private readonly grid: Grid,
    plane: Plane | null,
  ) {
    this.centre = grid.centre;
    if (plane) {
      const [across, right, up] = PLANES[plane];
      const axes = matchAxes(grid);
      const toward = (direction: Vec, goal: Vec): Vec => scale(unit(direction), dot(direction, goal) < 0 ? -1 : 1);
      this.axis = axes[across];
      this.right = toward(grid.layout.steps[axes[across === 0 ? 1 : 0]], right);
      this.up = toward(cross(grid.gradients[this.axis], this.right), up);
    } else {
      // From the front, unless the scan is a slab that is better seen from another side.
      const depth = (side: Plane): number =>
        this.extentAlong(cross(PLANES[side][1], PLANES[side][2])) / (side === "coronal" ? 2 : 1);
      this.face(least(["coronal", "axial", "sagittal"] as const, depth) ?? "coronal");
    }
    this.fit();
  }

  /** Into the screen. */
  get forward(): Vec {
    return cross(this.up, this.right);
  }

  private get pitchOfWhole(): number {
    return Math.max(this.extent[0] / this.width, this.extent[1] / this.height);
  }

  /** Millimetres to a pixel. */
  get pitch(): number {
    return Math.min(this.pitchOfWhole, this.small ? this.grid.spacing / 2 : Infinity) / this.zoom;
  }

  get showsPart(): boolean {
    return this.pitch < this.pitchOfWhole;
  }

  /** No part of the scan is further than this from the centre. */
  get reach(): number {
    return Math.max(...this.grid.corners.map((corner) => Math.hypot(...sub(corner, this.centre))));
  }

  private extentAlong(direction: Vec): number {
    return 2 * Math.max(...this.grid.corners.map((corner) => dot(sub(corner, this.grid.centre), direction)));
  }

  /** Undoes any zoom, and fits the scan as it is now turned. */
  fit(): void {
    this.zoom = 1;
    this.extent = [this.right, this.up].map((side) => 1.02 * this.extentAlong(side));
  }

  face(plane: Plane): void {
    [, this.right, this.up] = PLANES[plane];
    if (this.zoom === 1) this.fit();
  }

  /** Turns what is near to the right and down, by angles in radians. */
  turn(across: number, down: number): void {
    this.right = unit(step(scale(this.right, Math.cos(across)), this.forward, -Math.sin(across)));
    const up = step(scale(this.up, Math.cos(down)), this.forward, Math.sin(down));
    this.up = unit(step(up, this.right, -dot(up, this.right)));
  }

  pan(x: number, y: number): void {
    this.centre = this.toWorld([this.width / 2 - x, this.height / 2 - y], this.centre);
  }

  /** Keeps `fixed` where it is on the screen. */
  magnify(factor: number, fixed: Vec): void {
    this.zoom *= factor;
    this.centre = step(fixed, sub(this.centre, fixed), 1 / factor);
  }

  /** A function from the world to the pixel, and to the millimetres behind `plane`. */
  projector(plane: Vec): (position: Vec) => Vec {
    const { centre, right, up, forward, pitch, width, height } = this;
    return (position) => {
      const offset = sub(position, centre);
      return [
        width / 2 + dot(offset, right) / pitch,
        height / 2 - dot(offset, up) / pitch,
        dot(sub(position, plane), forward),
      ];
    };
  }

  /** What is at that pixel, as deep as `plane`. */
  toWorld([x, y]: Pixel, plane: Vec): Vec {
    const middle = step(this.centre, this.forward, dot(sub(plane, this.centre), this.forward));
    return step(
      step(middle, this.right, (x - this.width / 2) * this.pitch),
      this.up,
      (this.height / 2 - y) * this.pitch,
    );
  }
}
