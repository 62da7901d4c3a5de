import { expect, test } from 'vitest';
import { pointAt } from '#shared/geometry/vector';
import { contourEdges, findEdges } from '#shared/mesh/edges';
import { boxMesh } from '#tests/support/shapes';

const box = boxMesh([10, 20, 30]);
const soup = {
  positions: Float32Array.from([...box.indices].flatMap((vertex) => pointAt(box.positions, vertex))),
  indices: box.indices.map((_, corner) => corner),
};

test.each([
  ['welded', box],
  ['as loose triangles', soup],
])('a box %s has 12 creases, of which a corner view shows 9', (_, mesh) => {
  const edges = findEdges(mesh);
  expect([...edges.sharp]).toEqual(Array(12).fill(1));
  expect(contourEdges(edges, [100, 100, 100], new Uint32Array(12))).toBe(9);
  expect(contourEdges(edges, [0, 0, 100], new Uint32Array(12))).toBe(4);
});

test('an open sheet shows its border from both sides', () => {
  const edges = findEdges({ positions: box.positions, indices: box.indices.slice(0, 6) });
  for (const z of [-100, 100]) expect(contourEdges(edges, [0, 0, z], new Uint32Array(12))).toBe(4);
});
