// The network's wall in a pane: where a slice cuts it, or its silhouette in the projection.

import { type Pen, fill } from "./pen";
import type { Branch } from "./server";
import { type Vec, between, distance } from "./vec";

/** x, y and the radius, in pixels. */
type Disc = Vec;

export interface Sight {
  project: (position: Vec) => Vec;
  pitch: number;
  /** How much is seen before and behind the cursor; 0 in a slice. */
  depth: number;
}

/** The lumen is a ball rolled along the branch. These are pairs of what is seen of it, close enough to be joined. */
function* discsOf({ vertices }: Branch, { project, pitch, depth }: Sight): Iterable<[Disc, Disc]> {
  const pixels = vertices.map((vertex) => project(vertex.position));
  for (let v = 1; v < vertices.length; v++) {
    const [a, b, from, to] = [vertices[v - 1], vertices[v], pixels[v - 1], pixels[v]];
    const radius = Math.max(a.radius, b.radius);
    if (Math.min(from[2], to[2]) > depth + radius || Math.max(from[2], to[2]) < -depth - radius) continue;
    const steps = depth ? 1 : Math.ceil((5 * distance(a.position, b.position)) / radius);
    let before: Disc | undefined;
    for (let n = 0; n <= steps; n++) {
      const [x, y, behind] = between(from, to, n / steps);
      const beyond = Math.max(0, Math.abs(behind) - depth);
      const seen = Math.sqrt((a.radius + ((b.radius - a.radius) * n) / steps) ** 2 - beyond ** 2) / pitch;
      const disc: Disc | undefined = seen > 0 ? [x, y, seen] : undefined;
      if (disc) yield [before ?? disc, disc];
      before = disc;
    }
  }
}

function hullsOf(pairs: [Disc, Disc][], margin: number): Path2D {
  const path = new Path2D();
  for (const [[ax, ay, a], [bx, by, b]] of pairs) {
    const side = Math.atan2(by - ay, bx - ax) + Math.PI / 2;
    path.moveTo(ax + (a + margin) * Math.cos(side), ay + (a + margin) * Math.sin(side));
    path.arc(ax, ay, a + margin, side, side + Math.PI);
    path.arc(bx, by, b + margin, side + Math.PI, side + 2 * Math.PI);
  }
  return path;
}

/** It leaves the rim of the union, by erasing the inside. So it must be the first thing drawn. */
export function drawWall(pen: Pen, branches: Branch[], sight: Sight, colour: string): void {
  const pairs = branches.map((branch) => [...discsOf(branch, sight)]);
  for (const some of pairs) fill(pen, hullsOf(some, 1), colour);
  pen.globalCompositeOperation = "destination-out";
  for (const some of pairs) fill(pen, hullsOf(some, 0), "#000");
  pen.globalCompositeOperation = "source-over";
}
