import { cross, dot, pointAt, scale, type Vec3 } from './vector';

/** Nine numbers, row by row. */
export type Mat3 = readonly number[];

export const IDENTITY_MATRIX: Mat3 = [1, 0, 0, 0, 1, 0, 0, 0, 1];

export const fromRows = (a: Vec3, b: Vec3, c: Vec3): Mat3 => [a[0], a[1], a[2], b[0], b[1], b[2], c[0], c[1], c[2]];
export const fromColumns = (a: Vec3, b: Vec3, c: Vec3): Mat3 => transpose(fromRows(a, b, c));
export const row = (m: Mat3, index: number): Vec3 => pointAt(m, index);
export const column = (m: Mat3, index: number): Vec3 => [m[index], m[3 + index], m[6 + index]];
export const transpose = (m: Mat3): Mat3 => [m[0], m[3], m[6], m[1], m[4], m[7], m[2], m[5], m[8]];
export const determinant = (m: Mat3): number => dot(row(m, 0), cross(row(m, 1), row(m, 2)));

export const apply = (m: Mat3, v: Vec3): Vec3 => [
  m[0] * v[0] + m[1] * v[1] + m[2] * v[2],
  m[3] * v[0] + m[4] * v[1] + m[5] * v[2],
  m[6] * v[0] + m[7] * v[1] + m[8] * v[2],
];

export function multiply(a: Mat3, b: Mat3): Mat3 {
  const product: number[] = [];
  for (let i = 0; i < 9; i += 3) {
    for (let j = 0; j < 3; j++) product.push(a[i] * b[j] + a[i + 1] * b[3 + j] + a[i + 2] * b[6 + j]);
  }
  return product;
}

export function inverse(m: Mat3): Mat3 {
  const [a, b, c] = [row(m, 0), row(m, 1), row(m, 2)];
  const factor = 1 / determinant(m);
  return fromColumns(scale(cross(b, c), factor), scale(cross(c, a), factor), scale(cross(a, b), factor));
}
