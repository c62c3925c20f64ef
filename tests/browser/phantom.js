// A phantom with unequal voxels, turned obliquely, mirrored, and moved far from the origin.
import { execFileSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { gunzipSync } from "node:zlib";

export const dot = (a, b) => a.reduce((sum, value, k) => sum + value * b[k], 0);
export const step = (a, b, factor) => a.map((value, k) => value + factor * b[k]);
export const distance = (a, b) => Math.hypot(...step(a, b, -1));

const [c, s, d, t] = [Math.cos(0.5), Math.sin(0.5), Math.cos(0.35), Math.sin(0.35)];
const TURN = [
  [-c, -s * d, s * t],
  [-s, c * d, -c * t],
  [0, t, d],
];
const SHIFT = [120, -75, 300];
const place = (position) => TURN.map((row, k) => dot(row, position) + SHIFT[k]);

/** Writes `folder`/scan.nii, and returns the true centreline, with the clicks that its ends need. */
export function makePhantom(folder, kind) {
  execFileSync(process.env.LUMENFIT, ["phantom", kind, "-o", folder, "--spacing", "0.5,0.6,0.7"]);
  const nifti = gunzipSync(readFileSync(`${folder}/volume.nii.gz`));
  const [QFORM_CODE, SFORM] = [252, 280];
  const offset = (row, column) => SFORM + 16 * row + 4 * column;
  const columns = [0, 1, 2, 3].map((column) => [0, 1, 2].map((row) => nifti.readFloatLE(offset(row, column))));
  columns.forEach((vector, column) =>
    step(place(vector), SHIFT, column < 3 ? -1 : 0).forEach((value, row) =>
      nifti.writeFloatLE(value, offset(row, column)),
    ),
  );
  nifti.writeInt16LE(0, QFORM_CODE);
  writeFileSync(`${folder}/scan.nii`, nifti);

  const { vertices, edges } = JSON.parse(readFileSync(`${folder}/truth.json`));
  for (const vertex of vertices) vertex.position = place(vertex.position);
  const ends = vertices.filter((_, v) => edges.flat().filter((end) => end === v).length === 1);
  return { vertices, edges, ends: ends.map((vertex) => vertex.position) };
}

/** The distance from the true centreline, in millimetres. */
export function missOf({ vertices, edges }, position) {
  const misses = edges.map(([from, to]) => {
    const [start, way] = [vertices[from].position, step(vertices[to].position, vertices[from].position, -1)];
    const share = Math.min(Math.max(dot(step(position, start, -1), way) / dot(way, way), 0), 1);
    return distance(step(start, way, share), position);
  });
  return Math.min(...misses);
}
