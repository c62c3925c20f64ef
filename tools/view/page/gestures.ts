// The pointer in a pane.

import { addPoint, choosePoint, edit, lookAt } from "./actions";
import { rounded, say } from "./dom";
import { placeNear } from "./network";
import { pointsSeen } from "./overlay";
import type { Pane } from "./pane";
import type { Pixel } from "./pen";
import { castRay } from "./pick";
import type { Point } from "./server";
import { change, state } from "./state";
import { type Vec, clamp, dot, least, step, sub } from "./vec";
import { dragWindow } from "./window";

/** In pixels: how near a point or a centreline counts as on it, and how far a click may slip. */
const [POINT_REACH, LINE_REACH, SLIP] = [8, 4, 4];
const [LEFT, RIGHT] = [0, 2];

interface Press {
  button: number;
  start: Pixel;
  last: Pixel;
  point?: Point;
  moved: boolean;
}

const apart = (a: Pixel, b: Pixel): number => Math.hypot(a[0] - b[0], a[1] - b[1]);

/** Finer than offsetX and offsetY, which some events round. */
function pixelOf(pane: Pane, event: MouseEvent): Pixel {
  const { left, top } = pane.overlay.getBoundingClientRect();
  return [event.clientX - left, event.clientY - top];
}

function pointAt(pane: Pane, pixel: Pixel): Point | undefined {
  const { view } = pane;
  return least(pointsSeen(view), (point) => apart(view.project(point.position), pixel), POINT_REACH);
}

/** Inside a branch, so that a vessel which only crosses it on the screen can still be clicked. */
function isOnCentreline(pane: Pane, pixel: Pixel, position: Vec): boolean {
  const place = state.showsNetwork && placeNear(position, 1);
  return !!place && apart(pane.view.project(place.position), pixel) <= LINE_REACH;
}

function look(pane: Pane, pixel: Pixel): void {
  const position = pane.pick(pixel);
  if (position) lookAt(position);
}

function click(pane: Pane, { button, start, point }: Press, shifted: boolean): void {
  const { tool } = state;
  const position = pane.pick(start);
  if (point) return choosePoint(point);
  if (!position) return;
  const looks = button !== LEFT || shifted || tool === "look" || tool === "join";
  if (looks || (tool === "outlet" && isOnCentreline(pane, start, position))) lookAt(position);
  else addPoint(tool, position);
}

function drag(pane: Pane, press: Press, pixel: Pixel, shifted: boolean): void {
  const { camera } = pane;
  const [x, y] = [pixel[0] - press.last[0], pixel[1] - press.last[1]];
  press.last = pixel;
  if (press.point) {
    const position = pane.pick(pixel);
    if (position)
      change({
        dragged: { ...press.point, position },
        point: press.point.id,
        ...(state.slab ? {} : { cursor: position }),
      });
  } else if (press.button === RIGHT) dragWindow(x, y);
  else if (press.button !== LEFT || shifted) camera.pan(x, y);
  else if (camera.axis === null) camera.turn(x / 150, y / 150);
  else if (state.tool === "look") look(pane, pixel);
  else camera.pan(x, y);
  change();
}

function hover(pane: Pane, pixel: Pixel, shifted: boolean): void {
  const { grid, camera } = pane;
  const position = camera.axis === null ? castRay(grid, camera, pixel)?.position : pane.pick(pixel);
  const chooses = position && state.tool === "outlet" && isOnCentreline(pane, pixel, position);
  pane.overlay.style.cursor = pointAt(pane, pixel) ? "grab" : chooses ? "pointer" : "crosshair";
  const place = position?.map((value) => value.toFixed(2)).join(", ");
  say("position", position ? `RAS ${place} mm: ${rounded(grid.grey(grid.toIndex(position)))}` : "");
  if (shifted) look(pane, pixel);
}

/** By whole slices, away from the viewer. */
export function stepSlices({ grid, camera }: Pane, count: number): void {
  if (camera.axis === null) return;
  const way = grid.layout.steps[camera.axis];
  change({ cursor: grid.nearestInside(step(state.cursor, way, count * Math.sign(dot(way, camera.forward)))) });
}

/** The slices zoom together, the others about the cursor. The projection then turns about the depth zoomed into. */
export function zoom(panes: Pane[], pane: Pane, factor: number, pixel?: Pixel): void {
  const { camera } = pane;
  const fixed = pixel ? (pane.pick(pixel) ?? camera.toWorld(pixel, camera.centre)) : state.cursor;
  factor = clamp(camera.zoom * factor, 0.25, 100) / camera.zoom;
  camera.centre = step(camera.centre, camera.forward, dot(sub(fixed, camera.centre), camera.forward));
  for (const other of panes)
    if ((other.camera.axis === null) === (camera.axis === null))
      other.camera.magnify(factor, other === pane ? fixed : state.cursor);
  change();
}

export function listenToPointer(panes: Pane[], pane: Pane): void {
  const { overlay } = pane;
  let press: Press | undefined;
  let rolled = 0;
  overlay.oncontextmenu = (event) => event.preventDefault();
  overlay.onpointerdown = (event) => {
    const start = pixelOf(pane, event);
    const point = event.button === LEFT && !event.shiftKey ? pointAt(pane, start) : undefined;
    press = { button: event.button, start, last: start, point, moved: false };
    overlay.setPointerCapture(event.pointerId);
  };
  overlay.onpointermove = (event) => {
    const pixel = pixelOf(pane, event);
    if (!press) hover(pane, pixel, event.shiftKey);
    else if ((press.moved ||= apart(pixel, press.start) > SLIP)) drag(pane, press, pixel, event.shiftKey);
  };
  overlay.onpointerup = (event) => {
    const { dragged } = state;
    if (press && !press.moved) click(pane, press, event.shiftKey);
    else if (press?.point && dragged) edit({ action: "move", point: dragged.id, position: dragged.position });
    press = undefined;
  };
  overlay.onpointercancel = () => {
    press = undefined;
    change({ dragged: null });
  };
  overlay.onwheel = (event) => {
    event.preventDefault();
    const notches = clamp(event.deltaY / 50, -1, 1); // a touchpad sends many small parts of one
    if (event.ctrlKey || pane.camera.axis === null) return zoom(panes, pane, 1.2 ** -notches, pixelOf(pane, event));
    rolled -= notches;
    stepSlices(pane, Math.trunc(rolled));
    rolled %= 1;
  };
}
