import { cross, dot, norm, pointAt, subtract } from '#shared/geometry/vector';

/** A grid of `rows` by `columns` quads, with `point(u, v)` for u and v from 0 to 1. */
export function gridMesh(rows, columns, point) {
  const positions = new Float32Array(3 * (rows + 1) * (columns + 1));
  const indices = new Uint32Array(6 * rows * columns);
  for (let row = 0; row <= rows; row++) {
    for (let column = 0; column <= columns; column++) {
      const a = row * (columns + 1) + column;
      const b = a + columns + 1;
      positions.set(point((column % columns) / columns, row / rows), 3 * a);
      if (row < rows && column < columns) indices.set([a, a + 1, b + 1, a, b + 1, b], 6 * (row * columns + column));
    }
  }
  return { positions, indices };
}

/** A profile of [radius, z] points, from the bottom up, turned about z. */
export const latheMesh = (profile, sides) =>
  gridMesh(profile.length - 1, sides, (u, v) => {
    const [radius, z] = profile[Math.round(v * (profile.length - 1))];
    return [radius * Math.cos(2 * Math.PI * u), radius * Math.sin(2 * Math.PI * u), z];
  });

/** A ball of radius 50 whose bumps are `roughness` mm high, with 2 n^2 triangles. */
export const ballMesh = (n, roughness = 0) =>
  gridMesh(n, n, (u, v) => {
    const [around, up] = [2 * Math.PI * u, Math.PI * v];
    const [x, y, z] = [Math.sin(up) * Math.cos(around), Math.sin(up) * Math.sin(around), -Math.cos(up)];
    const radius = 50 + roughness * (Math.sin(5 * x + 1) * Math.sin(3 * y + 2 * z) + 0.5 * Math.sin(4 * z + x));
    return [radius * x, radius * y, radius * z];
  });

const trianglesOf = ({ positions, indices }) =>
  Array.from({ length: indices.length / 3 }, (_, i) => [0, 1, 2].map((k) => pointAt(positions, indices[3 * i + k])));

export const areaOf = (mesh) =>
  trianglesOf(mesh).reduce((sum, [a, b, c]) => sum + norm(cross(subtract(b, a), subtract(c, a))) / 2, 0);

/** Positive where a closed mesh's faces point outwards. */
export const volumeOf = (mesh) => trianglesOf(mesh).reduce((sum, [a, b, c]) => sum + dot(a, cross(b, c)) / 6, 0);

export const verticesOf = ({ positions }) =>
  Array.from({ length: positions.length / 3 }, (_, i) => pointAt(positions, i));
