import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { distance, normalise, scale } from '#shared/geometry/vector';
import { findEdges } from '#shared/mesh/edges';
import { findLandmarks } from '#shared/mesh/landmarks';
import { measurePart } from '#shared/mesh/measure';
import { transformMesh } from '#shared/mesh/transform';
import { transform } from '#shared/geometry/pose';
import { poses, vectors } from '#tests/support/arbitraries';
import { boxMesh } from '#tests/support/shapes';
import { ballMesh, gridMesh, latheMesh } from '#tests/support/surfaces';

describe('the diameter', () => {
  it('is that of the farthest pair, for clouds, shells and repeated points', () => {
    const shapes = fc.constantFrom(
      (p) => p,
      (p) => scale(normalise(p), 50),
      (p) => p.map(Math.sign),
    );
    fc.assert(
      fc.property(fc.array(vectors(100), { minLength: 1, maxLength: 200, size: 'max' }), shapes, (cloud, shape) => {
        const points = cloud.map((point) => shape(point).map(Math.fround));
        const slow = Math.max(...points.map((a) => Math.max(...points.map((b) => distance(a, b)))));
        expect(measurePart({ positions: Float32Array.from(points.flat()) }).diameter).toBeCloseTo(slow, 9);
      }),
    );
  });
});

describe('landmarks', () => {
  const landmarksOf = (mesh) => findLandmarks(mesh, findEdges(mesh));
  const tube = (sides) =>
    latheMesh(
      [
        [5, 0],
        [20, 0],
        [20, 30],
        [5, 30],
        [5, 0],
      ],
      sides,
    );
  /** The wall around an outline. */
  const wall = (outline) => gridMesh(1, outline.length, (u, v) => [...outline[Math.round(u * outline.length)], 10 * v]);
  const arc = (x, y, from, to) =>
    Array.from({ length: 9 }, (_, i) => (Math.PI * (from + ((to - from) * i) / 8)) / 180).map((a) => [
      x + 5 * Math.cos(a),
      y + 5 * Math.sin(a),
    ]);

  it('are the corners of flat-sided parts', () => {
    expect(landmarksOf(boxMesh([10, 20, 30]))).toMatchObject({ corners: { length: 8 }, rims: [] });
    expect(landmarksOf(tube(8))).toMatchObject({ corners: { length: 32 }, rims: [] });
  });

  it("are a tube's four circles and none of their vertices, in any frame", () => {
    fc.assert(
      fc.property(poses, fc.integer({ min: 12, max: 200 }), (pose, sides) => {
        const { corners, rims } = landmarksOf(transformMesh(tube(sides), pose));
        expect(corners).toEqual([]);
        expect(rims.map(({ radius }) => Math.round(radius)).sort((a, b) => a - b)).toEqual([5, 5, 20, 20]);
        const ends = [0, 30].map((z) => transform(pose, [0, 0, z]));
        for (const { centre } of rims) expect(Math.min(...ends.map((end) => distance(end, centre)))).toBeLessThan(1e-3);
      }),
      { numRuns: 25 },
    );
  });

  it("include a slot's ends but not rounded corners", () => {
    const slot = landmarksOf(wall([...arc(20, 0, -90, 90), ...arc(-20, 0, 90, 270)]));
    expect(slot.rims.map(({ centre }) => Math.round(centre[0])).sort()).toEqual([-20, -20, 20, 20]);
    const rounded = [arc(20, 9, 0, 90), arc(-20, 9, 90, 180), arc(-20, -9, 180, 270), arc(20, -9, 270, 360)];
    expect(landmarksOf(wall(rounded.flat()))).toEqual({ corners: [], rims: [] });
  });

  it('are none on a scan', () => {
    expect(landmarksOf(ballMesh(30, 12))).toEqual({ corners: [], rims: [] });
  });
});
