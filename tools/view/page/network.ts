// Questions about the network and the chosen branch.

import type { Branch, Course, Narrowing, Point, Station } from "./server";
import { state } from "./state";
import { type Vec, between, clamp, distance, dot, least, sub } from "./vec";

export interface Place {
  branch: Branch;
  /** On the centreline. */
  position: Vec;
  radius: number;
}

function* placesFacing(position: Vec): Iterable<Place> {
  for (const branch of state.network.branches)
    for (let v = 1; v < branch.vertices.length; v++) {
      const [a, b] = [branch.vertices[v - 1], branch.vertices[v]];
      const edge = sub(b.position, a.position);
      const share = clamp(dot(sub(position, a.position), edge) / dot(edge, edge) || 0, 0, 1);
      yield {
        branch,
        position: between(a.position, b.position, share),
        radius: a.radius + share * (b.radius - a.radius),
      };
    }
}

/** The nearest place on the centreline, if `position` is within so many of its radii. */
export function placeNear(position: Vec, radii: number): Place | undefined {
  return least(placesFacing(position), (place) => distance(place.position, position) / place.radius, radii);
}

export const findPoint = (id: number): Point | undefined => state.network.points.find((point) => point.id === id);
export const nameOf = (point: Point): string => point.label || String(point.id);

export function stationAtCursor({ stations }: Course): Station {
  return least(stations, (station) => distance(station.position, state.cursor)) ?? stations[0];
}

/** The wall, in the station's (u, v). */
export function outlineOf({ centre, reach }: Station): [number, number][] {
  const turn = (2 * Math.PI) / reach.length;
  return reach.map((far, k) => [centre[0] + far * Math.cos(k * turn), centre[1] + far * Math.sin(k * turn)]);
}

export const gradeOf = ({ finding, byDiameter, error }: Narrowing): string =>
  byDiameter === null
    ? finding
    : `${byDiameter.toFixed(0)} % stenosis${error === null ? "" : ` (± ${error.toFixed(0)})`}`;
