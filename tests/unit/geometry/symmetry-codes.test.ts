import { expect, test } from 'vitest';
import { AXIS_MAPS, axisMapName, parseAxisMap, uprightAxes } from '#shared/geometry/axes';
import { apply, determinant } from '#shared/geometry/matrix';
import { IDENTITY_POSE, turnAbout } from '#shared/geometry/pose';
import { fromAxisAngle } from '#shared/geometry/rotation';
import { codesOfSymmetries, symmetriesOfCodes } from '#shared/geometry/symmetry-codes';
import { gap } from '#tests/support/arbitraries';

test.each([
  [[1, 1, 1], 0, 0],
  [[1, 4, 1], 3, 0],
  [[2, 2, 2], 3, 0],
  [[2, 4, 2], 7, 0],
  [[4, 4, 4], 23, 0],
  [[1, -1, 1], 0, 1],
  [[2, -1, 2], 1, 1],
])('codes %j are %i turns and %i axes, and come back', (codes, turns, axes) => {
  const symmetries = symmetriesOfCodes(codes);
  expect([symmetries.discrete.length, symmetries.continuous.length]).toEqual([turns, axes]);
  expect(codesOfSymmetries(symmetries, IDENTITY_POSE, 100)).toEqual({ codes, whole: true });
});

test("a model's symmetry about z becomes the top's code", () => {
  const modelToBox = { R: uprightAxes('+z', '-y'), t: [0, 0, 0] };
  expect(codesOfSymmetries(symmetriesOfCodes([1, 1, 4]), modelToBox, 100).codes).toEqual([1, 4, 1]);
  expect(gap(apply(modelToBox.R, [0, -1, 0]), [0, 0, -1])).toBe(0);
});

test('threefold turns and axes that miss the centre have no code', () => {
  const turns = (count, pivot) =>
    Array.from({ length: count - 1 }, (_, i) =>
      turnAbout(fromAxisAngle([0, 1, 0], (2 * Math.PI * (i + 1)) / count), pivot),
    );
  const codesOf = (discrete) => codesOfSymmetries({ discrete, continuous: [] }, IDENTITY_POSE, 100);
  expect(codesOf(turns(3, [0, 0, 0]))).toEqual({ codes: [1, 1, 1], whole: false });
  expect(codesOf(turns(6, [0, 0, 0]))).toEqual({ codes: [1, 2, 1], whole: false });
  expect(codesOf(turns(2, [20, 0, 0]))).toEqual({ codes: [1, 1, 1], whole: false });
});

test('each axis map has a name that reads back', () => {
  expect(AXIS_MAPS.filter((map) => determinant(map) > 0)).toHaveLength(24);
  for (const map of AXIS_MAPS) expect(gap(parseAxisMap(axisMapName(map)), map)).toBe(0);
  expect(() => parseAxisMap('x,x,y')).toThrow(/each of x, y and z once/);
});
