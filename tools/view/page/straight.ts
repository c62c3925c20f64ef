// The chosen branch's grey values: straightened along its length, and across it at the cursor.

import { rounded } from "./dom";
import type { Grid } from "./grid";
import { outlineOf, stationAtCursor } from "./network";
import { type Pen, type Pixel, colours, pathThrough, stroke, write } from "./pen";
import { type Course, type Station, isSupported } from "./server";
import { state } from "./state";
import type { Vec } from "./vec";
import { brightness } from "./window";

/** How far the straightened scan reaches from the axis. */
const halfWidthOf = (grid: Grid): number => -grid.layout.origin[0];

/** A picture of the grid, with `at` taking its x and y, each from 0 to 1, to (u, v, distance). */
function resample(grid: Grid, width: number, height: number, at: (x: number, y: number) => Vec): OffscreenCanvas {
  const image = new ImageData(width, height);
  for (let y = 0, next = 0; y < height; y++)
    for (let x = 0; x < width; x++, next += 4) {
      const grey = grid.grey(grid.toIndex(at((x + 0.5) / width, (y + 0.5) / height)));
      image.data.fill(255 * brightness(grey), next, next + 3)[next + 3] = 255;
    }
  const canvas = new OffscreenCanvas(width, height);
  canvas.getContext("2d")?.putImageData(image, 0, 0);
  return canvas;
}

/** Along the vessel from left to right, cut through its axis at the state's angle. */
export function straightened({ grid, length, stations }: Course): OffscreenCanvas {
  const [u, v] = [Math.cos(state.cut), Math.sin(state.cut)].map((part) => part * halfWidthOf(grid));
  const at = (x: number, y: number): Vec => [u * (1 - 2 * y), v * (1 - 2 * y), x * length];
  return resample(grid, Math.min(stations.length, 1500), grid.layout.size[0], at);
}

/** Where the cut meets the wall, from the axis: the least and the greatest. They are not finite if it misses. */
function wallInCut(station: Station): number[] {
  const [cos, sin] = [Math.cos(state.cut), Math.sin(state.cut)];
  const turned = outlineOf(station).map(([u, v]) => [u * cos + v * sin, v * cos - u * sin]);
  const crossings = turned.flatMap(([along, off], k) => {
    const [nextAlong, nextOff] = turned[(k + 1) % turned.length];
    return off < 0 === nextOff < 0 ? [] : along + ((nextAlong - along) * off) / (off - nextOff);
  });
  return [Math.min(...crossings), Math.max(...crossings)];
}

export function drawWallInCut(pen: Pen, course: Course, xOf: (station: Station) => number, height: number): void {
  const yOf = (offset: number): number => (height / 2) * (1 - offset / halfWidthOf(course.grid));
  const walls = course.stations.map(wallInCut);
  for (const side of [0, 1])
    stroke(pen, pathThrough(course.stations.map((station, s) => [xOf(station), yOf(walls[s][side])])), colours.wall);
}

export function drawSection(pen: Pen, course: Course): void {
  const { grid } = course;
  const { clientWidth: side } = pen.canvas;
  const station = stationAtCursor(course);
  const half = halfWidthOf(grid);
  const at = (x: number, y: number): Vec => [half * (2 * x - 1), half * (1 - 2 * y), station.distance];
  pen.drawImage(resample(grid, grid.layout.size[0], grid.layout.size[1], at), 0, 0, side, side);
  const toPixel = ([u, v]: Pixel): Pixel => [(side / 2) * (1 + u / half), (side / 2) * (1 - v / half)];
  if (state.showsNetwork) {
    const outline = pathThrough(outlineOf(station).map(toPixel));
    outline.closePath();
    stroke(pen, outline, isSupported(station) ? colours.wall : colours.unsupported, 1.5);
  }
  const onCut = (share: number): Pixel =>
    toPixel([share * half * Math.cos(state.cut), share * half * Math.sin(state.cut)]);
  for (const end of [1, -1]) stroke(pen, pathThrough([onCut(0.85 * end), onCut(1.5 * end)]), colours.cursor);
  const doubt = !isSupported(station) ? "unsupported" : station.shared ? "near a furcation" : "";
  write(pen, `⌀ ${rounded(station.diameter)} mm   ${rounded(station.area)} mm²`, [6, 11], "#fff");
  write(pen, doubt, [6, 27], isSupported(station) ? colours.text : colours.unsupported);
  write(pen, `width ${rounded(station.leastWidth)} to ${rounded(station.greatestWidth)} mm`, [6, side - 10]);
}
