// Everything that the page shows. Change it through change(), and it is drawn at the next frame.

import type { Course, Network, Point } from "./server";
import type { Vec } from "./vec";

export type Tool = "outlet" | "inlet" | "anchor" | "join" | "look";

/** The grey values shown as black and as white. */
export type Window = readonly [number, number];

const initial = {
  network: {
    points: [],
    branches: [],
    gaps: [],
    lumen: 0,
    background: 0,
    undoable: 0,
    redoable: 0,
    touched: 0,
  } as Network,
  /** The ids of the chosen point and branch, or 0. */
  point: 0,
  branch: 0,
  /** Along the chosen branch. */
  course: null as Course | null,
  /** The angle at which the straightened view cuts the vessel. */
  cut: 0,
  /** The lumen's surface as a PLY file, once it has come. */
  surface: null as ArrayBuffer | null,
  dragged: null as Point | null,
  cursor: [0, 0, 0] as Vec,
  tool: "outlet" as Tool,
  window: [0, 1] as Window,
  /** The projection's depth round the cursor, or 0 for all. */
  slab: 0,
  showsNetwork: true,
  showsSurface: false,
};

export const state: Readonly<typeof initial> = initial;

const painters: (() => void)[] = [];
let frame = 0;

export function change(changes: Partial<typeof initial> = {}): void {
  Object.assign(state, changes);
  frame ||= requestAnimationFrame(() => {
    frame = 0;
    for (const paint of painters) paint();
  });
}

/** Calls `paint` after each change, or only when one of the `inputs` has become another value. */
export function watch(paint: () => void, inputs?: () => unknown[]): void {
  let seen: unknown[] = [];
  painters.push(() => {
    const now = inputs?.();
    if (now?.every((value, index) => value === seen[index])) return;
    seen = now ?? [];
    paint();
  });
}
