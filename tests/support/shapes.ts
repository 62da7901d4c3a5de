import { cornersOf } from '#shared/geometry/bounds';

/** A closed box with outward faces. */
export function boxMesh(size, centre = [0, 0, 0]) {
  const corners = cornersOf({ min: centre.map((value, axis) => value - size[axis] / 2), size });
  const quads = [
    [0, 2, 3, 1],
    [4, 5, 7, 6],
    [0, 1, 5, 4],
    [2, 6, 7, 3],
    [0, 4, 6, 2],
    [1, 3, 7, 5],
  ];
  return {
    positions: Float32Array.from(corners.flat()),
    indices: Uint32Array.from(quads.flatMap(([a, b, c, d]) => [a, b, c, a, c, d])),
  };
}
