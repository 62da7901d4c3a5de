export type Vec2 = readonly [number, number];
export type Vec3 = readonly [number, number, number];

export const ORIGIN: Vec3 = [0, 0, 0];
export const AXES: readonly [Vec3, Vec3, Vec3] = [
  [1, 0, 0],
  [0, 1, 0],
  [0, 0, 1],
];

export const add = (a: Vec3, b: Vec3): Vec3 => [a[0] + b[0], a[1] + b[1], a[2] + b[2]];
export const subtract = (a: Vec3, b: Vec3): Vec3 => [a[0] - b[0], a[1] - b[1], a[2] - b[2]];
export const scale = (a: Vec3, factor: number): Vec3 => [a[0] * factor, a[1] * factor, a[2] * factor];
export const dot = (a: Vec3, b: Vec3): number => a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
export const cross = (a: Vec3, b: Vec3): Vec3 => [
  a[1] * b[2] - a[2] * b[1],
  a[2] * b[0] - a[0] * b[2],
  a[0] * b[1] - a[1] * b[0],
];
export const norm = (a: Vec3): number => Math.sqrt(dot(a, a));
export const normalise = (a: Vec3): Vec3 => scale(a, 1 / (norm(a) || 1));
export const distance = (a: Vec3, b: Vec3): number => norm(subtract(a, b));
export const mix = (a: Vec3, b: Vec3, share: number): Vec3 => add(a, scale(subtract(b, a), share));
export const centroid = (points: readonly Vec3[]): Vec3 => scale(points.reduce(add, ORIGIN), 1 / points.length);
export const pixelDistance = (a: Vec2, b: Vec2): number => Math.hypot(a[0] - b[0], a[1] - b[1]);

/** Point number `index` of a flat x, y, z list. */
export const pointAt = (flat: ArrayLike<number>, index: number): Vec3 => [
  flat[3 * index],
  flat[3 * index + 1],
  flat[3 * index + 2],
];

/** Some unit vector at right angles to `a`. */
export const perpendicular = (a: Vec3): Vec3 => normalise(cross(a, Math.abs(a[0]) < 0.7 * norm(a) ? AXES[0] : AXES[1]));
