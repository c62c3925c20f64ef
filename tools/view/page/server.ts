// What the server can be asked, and its replies; replies.h is the other side. Lengths are world millimetres (RAS).

import { Grid, type GridLayout } from "./grid";
import type { Vec } from "./vec";

export type Role = "outlet" | "inlet" | "waypoint" | "anchor";

export interface Scan {
  name: string;
  /** Where edits are saved. */
  path: string;
  warning: string;
  outputs: { ending: string; about: string }[];
  grid: Grid;
}

export interface Point {
  id: number;
  role: Role;
  label: string;
  position: Vec;
}

export interface Vertex {
  position: Vec;
  radius: number;
  support: number;
}

export interface Branch {
  id: number;
  length: number;
  /** Ids of points, or 0 for a furcation. */
  ends: [number, number];
  vertexCount: number;
  vertices: Vertex[];
}

export interface Network {
  points: Point[];
  branches: Branch[];
  gaps: { branch: number; position: Vec; length: number }[];
  /** Grey values; they are equal until a vessel has been fitted. */
  lumen: number;
  background: number;
  undoable: number;
  redoable: number;
  /** The point that the last edit added or changed, or 0. */
  touched: number;
}

/** As lf_station and its lf_section. */
export interface Station {
  position: Vec;
  distance: number;
  support: number;
  shared: boolean;
  centre: [number, number];
  reach: number[];
  area: number;
  diameter: number;
  leastWidth: number;
  greatestWidth: number;
}

/** As lf_narrowing. One without grades is a near-occlusion. */
export interface Narrowing {
  first: number;
  narrowest: number;
  last: number;
  finding: string;
  /** The standard error of `byDiameter`. */
  error: number | null;
  byDiameter: number | null;
  byArea: number | null;
}

export interface Course {
  length: number;
  stations: Station[];
  narrowings: Narrowing[];
  /** The straightened scan, whose world is (u, v, distance). */
  grid: Grid;
}

export type Edit =
  | { action: "add"; role: Role; position: Vec }
  | { action: "move"; point: number; position: Vec }
  | { action: "remove"; point: number }
  | { action: "name"; point: number; label: string }
  | { action: "join"; point: number; other: number }
  | { action: "grow" | "undo" | "redo" };

export const isSupported = (place: Vertex | Station): boolean => place.support >= 0.5;

async function ask<Head>(name: string, request: object): Promise<[Head, ArrayBuffer]> {
  const response = await fetch(name, { method: "POST", body: JSON.stringify(request) }).catch(() => {
    throw new Error("`lumenfit view` does not answer. It has ended, or the tunnel to it has closed.");
  });
  if (!response.ok) throw new Error(await response.text());
  const parcel = await response.arrayBuffer();
  const end = new Uint8Array(parcel).indexOf(0);
  return [JSON.parse(new TextDecoder().decode(parcel.slice(0, end))) as Head, parcel.slice(end + 4 - (end % 4))];
}

async function askWithGrid<Head>(name: string, request: object): Promise<Head & { grid: Grid }> {
  const [head, data] = await ask<Head & { grid: GridLayout }>(name, request);
  return { ...head, grid: new Grid(head.grid, new Uint16Array(data)) };
}

export const fetchScan = (): Promise<Scan> => askWithGrid("scan", {});
export const fetchCourse = (branch: number): Promise<Course> => askWithGrid("branch", { branch });
export const confirmSaved = (): Promise<unknown> => ask("saved", {});

/** The network after the edit, or as it is. */
export async function fetchNetwork(edit?: Edit): Promise<Network> {
  const [network, data] = await ask<Network>(edit ? "edit" : "network", edit ?? {});
  const numbers = new Float32Array(data);
  let next = 0;
  for (const branch of network.branches)
    branch.vertices = Array.from({ length: branch.vertexCount }, (): Vertex => {
      const [x, y, z, radius, support] = numbers.subarray(next, (next += 5));
      return { position: [x, y, z], radius, support };
    });
  return network;
}

/** `branch` is the one to straighten, for the outputs that do. */
export async function fetchOutput(ending: string, branch: number): Promise<{ note: string; data: ArrayBuffer }> {
  const [{ note }, data] = await ask<{ note: string }>("download", { ending, along: String(branch) });
  return { note, data };
}
