// What is drawn over the scan in a pane.

import type { Camera } from "./camera";
import { rounded } from "./dom";
import { gradeOf, nameOf } from "./network";
import { type Pen, circle, colours, fill, pathThrough, roundStep, stroke, strokeBold, write } from "./pen";
import { type Branch, type Point, isSupported } from "./server";
import { state } from "./state";
import { type Vec, between, clamp, distance, least, scale } from "./vec";
import { type Sight, drawWall } from "./wall";

/** More numbers than this would hide the vessels; names are always shown. */
const MOST_NUMBERED_POINTS = 30;

export interface View extends Sight {
  camera: Camera;
  /** Points and marks are shown this much further from the cursor than the scan is. */
  margin: number;
}

const isSeen = (view: View, position: Vec): boolean => Math.abs(view.project(position)[2]) <= view.depth + view.margin;

export function pointsSeen(view: View): Point[] {
  const { network, dragged, showsNetwork } = state;
  const points = showsNetwork ? network.points : [];
  return points
    .map((point) => (point.id === dragged?.id ? dragged : point))
    .filter((point) => isSeen(view, point.position));
}

/** Adds the part of a line that lies within `depth`. */
function addWithin(path: Path2D, from: Vec, to: Vec, depth: number): void {
  const [enters, leaves] = [-depth, depth].map((limit) => clamp((limit - from[2]) / (to[2] - from[2]), 0, 1));
  if (enters === leaves) return;
  const [a, b] = [between(from, to, enters), between(from, to, leaves)];
  path.moveTo(a[0], a[1]);
  path.lineTo(b[0], b[1]);
}

function drawCentrelines(pen: Pen, branches: Branch[], { project, depth, margin }: View): void {
  const [others, chosen, unsupported] = [new Path2D(), new Path2D(), new Path2D()];
  for (const { id, vertices } of branches)
    for (let v = 1; v < vertices.length; v++) {
      const [a, b] = [vertices[v - 1], vertices[v]];
      const path = !isSupported(a) || !isSupported(b) ? unsupported : id === state.branch ? chosen : others;
      addWithin(path, project(a.position), project(b.position), depth + Math.max(a.radius, margin));
    }
  pen.lineCap = "round";
  strokeBold(pen, others, colours.centreline, 1.2);
  strokeBold(pen, chosen, colours.chosen, 1.8);
  strokeBold(pen, unsupported, colours.unsupported, 4);
}

function drawMark(pen: Pen, view: View, position: Vec, text: string, colour: string): void {
  if (!isSeen(view, position)) return;
  const [x, y] = view.project(position);
  strokeBold(pen, circle([x, y], 14), colour, 1.5);
  if (view.depth) write(pen, text, [x + 19, y], colour);
}

function drawFindings(pen: Pen, view: View): void {
  const { network, course } = state;
  for (const gap of network.gaps) drawMark(pen, view, gap.position, "unsupported", colours.unsupported);
  if (course)
    for (const found of course.narrowings)
      drawMark(pen, view, course.stations[found.narrowest].position, gradeOf(found), colours.stenosis);
}

function drawPoints(pen: Pen, view: View): void {
  const few = state.network.points.length <= MOST_NUMBERED_POINTS;
  for (const point of pointsSeen(view)) {
    const [x, y] = view.project(point.position);
    const chosen = point.id === state.point;
    const dot = circle([x, y], few || chosen ? 4.5 : 3);
    fill(pen, dot, colours[point.role]);
    stroke(pen, dot, "#000");
    if (chosen) strokeBold(pen, circle([x, y], 7.5), "#fff", 1.5);
    if (few || chosen || point.label) write(pen, nameOf(point), [x + 9, y - 9], colours[point.role]);
  }
}

function drawCursor(pen: Pen, { project, depth }: View): void {
  const [x, y] = project(state.cursor);
  const [near, far] = [10, depth ? 20 : 28];
  for (const [dx, dy] of [
    [1, 0],
    [-1, 0],
    [0, 1],
    [0, -1],
  ])
    strokeBold(
      pen,
      pathThrough([
        [x + near * dx, y + near * dy],
        [x + far * dx, y + far * dy],
      ]),
      colours.cursor,
      1,
    );
}

function letterOf(direction: Vec): string {
  const axis = least([0, 1, 2], (k) => -Math.abs(direction[k])) ?? 0;
  return (direction[axis] > 0 ? "RAS" : "LPI")[axis];
}

function drawBearings(pen: Pen, { right, up, width, height, pitch }: Camera): void {
  write(pen, letterOf(up), [width / 2, 10], colours.text, "center");
  write(pen, letterOf(scale(right, -1)), [6, height / 2]);
  const bar = roundStep(Math.min(width / 4, 120) * pitch);
  strokeBold(
    pen,
    pathThrough([
      [width - 10 - bar / pitch, height - 8],
      [width - 10, height - 8],
    ]),
    colours.text,
    1.5,
  );
  write(pen, `${rounded(bar)} mm`, [width - 10, height - 18], colours.text, "right");
}

/** Without the vertices that lie too close together to be told apart, which are most of a large tree's. */
function thinned(branch: Branch, pitch: number): Branch {
  let [kept] = branch.vertices;
  const vertices = branch.vertices.filter((vertex, v, all) => {
    const inner = v > 0 && v < all.length - 1 && isSupported(vertex) && isSupported(kept);
    if (inner && distance(vertex.position, kept.position) < 4 * pitch) return false;
    kept = vertex;
    return true;
  });
  return { ...branch, vertices };
}

export function drawVessels(pen: Pen, view: View): void {
  if (!state.showsNetwork) return;
  const branches = state.network.branches.map((branch) => thinned(branch, view.pitch));
  if (!(view.depth && state.surface)) drawWall(pen, branches, view, colours.wall);
  drawCentrelines(pen, branches, view);
}

/** What is quick to draw, and changes often. */
export function drawMarks(pen: Pen, view: View): void {
  if (state.showsNetwork) drawFindings(pen, view);
  drawCursor(pen, view);
  drawPoints(pen, view);
  drawBearings(pen, view.camera);
}
