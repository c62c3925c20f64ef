// The strip for the chosen branch: the straightened vessel above its diameters, and the section beside them.

import { element, rounded } from "./dom";
import { gradeOf, stationAtCursor } from "./network";
import { type Pen, type Pixel, colours, fill, freshPen, pathThrough, roundStep, stroke, write } from "./pen";
import { type Course, type Station, isSupported } from "./server";
import { change, state, watch } from "./state";
import { drawSection, drawWallInCut, straightened } from "./straight";
import { clamp } from "./vec";

/** In pixels: room for the scales. */
const [LEFT, RIGHT, BOTTOM] = [48, 10, 16];

const [straight, plot, section] = ["straight", "plot", "section"].map((id) => element<HTMLCanvasElement>(id));
const span = (): number => plot.clientWidth - LEFT - RIGHT;
const xAt = (course: Course, distance: number): number => LEFT + (span() * distance) / course.length;

/** Tints each run of stations that passes the test. */
function shade(
  pen: Pen,
  course: Course,
  height: number,
  colour: string,
  test: (station: Station, s: number) => boolean,
): void {
  const { stations } = course;
  const edge = (s: number): number => xAt(course, clamp((s - 0.5) / (stations.length - 1), 0, 1) * course.length);
  const path = new Path2D();
  stations.forEach((station, s) => test(station, s) && path.rect(edge(s), 0, edge(s + 1) - edge(s), height));
  fill(pen, path, colour);
}

function drawMarks(pen: Pen, course: Course, height: number): void {
  const { narrowings } = course;
  const upright = (station: Station): Path2D => pathThrough([0, height].map((y) => [xAt(course, station.distance), y]));
  shade(pen, course, height, `${colours.unsupported}60`, (station) => !isSupported(station));
  shade(pen, course, height, `${colours.stenosis}28`, (_, s) =>
    narrowings.some(({ first, last }) => s >= first && s <= last),
  );
  for (const { narrowest } of narrowings) stroke(pen, upright(course.stations[narrowest]), colours.stenosis);
  stroke(pen, upright(stationAtCursor(course)), colours.chosen);
}

function drawStraight(pen: Pen, course: Course, picture: OffscreenCanvas): void {
  const height = straight.clientHeight;
  pen.drawImage(picture, LEFT, 0, span(), height);
  if (state.showsNetwork) drawWallInCut(pen, course, ({ distance }) => xAt(course, distance), height);
  drawMarks(pen, course, height);
  write(pen, "branch", [LEFT / 2, height / 2 - 8], colours.text, "center");
  write(pen, String(state.branch), [LEFT / 2, height / 2 + 8], colours.chosen, "center");
}

function drawScales(pen: Pen, course: Course, top: number, yAt: (diameter: number) => number): void {
  const [across, up] = [roundStep((course.length * 160) / Math.max(span(), 160)), roundStep(top / 2)];
  for (let diameter = up; yAt(diameter) > 5; diameter += up) {
    stroke(pen, pathThrough([LEFT, LEFT + span()].map((x) => [x, yAt(diameter)])), "#2a3038");
    write(pen, `${rounded(diameter)} mm`, [LEFT - 4, yAt(diameter)], colours.text, "right");
  }
  for (let distance = 0; xAt(course, distance) < LEFT + span() - 12; distance += across)
    write(pen, `${rounded(distance)} mm`, [xAt(course, distance), yAt(0) + BOTTOM / 2], colours.text, "center");
}

/** The equal-area diameter, in a band from the least to the greatest width. */
function drawPlot(pen: Pen, course: Course): void {
  const { stations } = course;
  const height = Math.max(plot.clientHeight - BOTTOM, 1);
  const top = 1.2 * stations.reduce((most, station) => Math.max(most, station.greatestWidth), 1e-9);
  const yAt = (diameter: number): number => height * (1 - diameter / top);
  const curve = (key: "diameter" | "leastWidth" | "greatestWidth"): Pixel[] =>
    stations.map((station) => [xAt(course, station.distance), yAt(station[key])]);
  shade(pen, course, height, "#ffffff14", (station) => station.shared);
  drawScales(pen, course, top, yAt);
  fill(pen, pathThrough([...curve("leastWidth"), ...curve("greatestWidth").reverse()]), `${colours.wall}40`);
  stroke(pen, pathThrough(curve("diameter")), colours.wall, 1.5);
  drawMarks(pen, course, height);
  course.narrowings.forEach((found, n) => {
    const [x, y] = [xAt(course, stations[found.narrowest].distance), 9 + 14 * (n % 2)];
    if (x < plot.clientWidth - 110) write(pen, gradeOf(found), [x + 5, y], colours.stenosis);
    else write(pen, gradeOf(found), [x - 5, y], colours.stenosis, "right");
  });
}

function goToStation(index: (course: Course) => number): void {
  const { course } = state;
  if (course)
    change({ cursor: course.stations[clamp(Math.round(index(course)), 0, course.stations.length - 1)].position });
}

export const stepStations = (count: number): void =>
  goToStation((course) => course.stations.indexOf(stationAtCursor(course)) + count);

export function startBranchStrip(): void {
  for (const canvas of [straight, plot])
    canvas.onpointermove = ({ offsetX }) =>
      goToStation(({ stations }) => ((offsetX - LEFT) / span()) * (stations.length - 1));
  straight.onwheel = ({ deltaY }) => change({ cut: state.cut + clamp(deltaY / 50, -1, 1) * (Math.PI / 18) });
  section.onwheel = plot.onwheel = ({ deltaY }) => stepStations(Math.sign(deltaY));
  let picture: OffscreenCanvas | null = null;
  watch(
    () => (picture = state.course && straightened(state.course)),
    () => [state.course, state.cut, state.window],
  );
  watch(() => {
    const { course } = state;
    const [above, below, beside] = [straight, plot, section].map(freshPen);
    if (!course || !picture) return write(above, "The chosen branch is shown here, straightened.", [LEFT, 20]);
    drawStraight(above, course, picture);
    drawPlot(below, course);
    drawSection(beside, course);
  });
}
