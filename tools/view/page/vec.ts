// Arithmetic on positions and directions.

export type Vec = readonly [number, number, number];

/** a + factor * b */
export const step = (a: Vec, b: Vec, factor: number): Vec => [
  a[0] + factor * b[0],
  a[1] + factor * b[1],
  a[2] + factor * b[2],
];
export const sub = (a: Vec, b: Vec): Vec => step(a, b, -1);
export const scale = (a: Vec, factor: number): Vec => step([0, 0, 0], a, factor);
export const between = (a: Vec, b: Vec, share: number): Vec => step(a, sub(b, a), share);
export const dot = (a: Vec, b: Vec): number => a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
export const cross = (a: Vec, b: Vec): Vec => [
  a[1] * b[2] - a[2] * b[1],
  a[2] * b[0] - a[0] * b[2],
  a[0] * b[1] - a[1] * b[0],
];
export const length = (a: Vec): number => Math.sqrt(dot(a, a));
export const distance = (a: Vec, b: Vec): number => length(sub(a, b));
export const unit = (a: Vec): Vec => scale(a, 1 / length(a));
export const perAxis = (value: (axis: number) => number): Vec => [value(0), value(1), value(2)];
export const clamp = (x: number, low: number, high: number): number => Math.min(Math.max(x, low), high);

/** The first item with the least cost, if that is under `limit`. */
export function least<T>(items: Iterable<T>, cost: (item: T) => number, limit = Infinity): T | undefined {
  let best: T | undefined;
  for (const item of items) {
    const own = cost(item);
    if (own < limit) [best, limit] = [item, own];
  }
  return best;
}
