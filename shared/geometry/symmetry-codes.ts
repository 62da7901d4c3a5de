import { apply, type Mat3 } from './matrix';
import { compose, IDENTITY_POSE, invert, transform, type Pose } from './pose';
import { angleBetween, fromAxisAngle } from './rotation';
import { nearestEquivalent, type Symmetries } from './symmetry';
import { AXES, cross, norm, normalise, ORIGIN, type Vec3 } from './vector';

/** About x, y and z: 1 none, 2 half turn, 4 quarter turn, -1 continuous. */
export type SymmetryCodes = readonly [number, number, number];

export const isSymmetryCode = (code: number): boolean => [1, 2, 4, -1].includes(code);

const SAME_ANGLE = 0.01;

/** Quarter turns have whole entries; `+ 0` drops negative zeros. */
const wholeTurn = (axis: Vec3, count: number): Mat3 =>
  fromAxisAngle(axis, (2 * Math.PI) / count).map((value) => Math.round(value) + 0);

const includes = (symmetries: Symmetries, motion: Pose): boolean =>
  angleBetween(nearestEquivalent(IDENTITY_POSE, symmetries, motion).R, motion.R) < SAME_ANGLE;

/** The symmetries of a model that is centred on its origin: each code's turns, and all their products. */
export function symmetriesOfCodes(codes: SymmetryCodes): Symmetries {
  const continuous = AXES.filter((_, i) => codes[i] === -1).map((axis) => ({ axis, offset: ORIGIN }));
  const steps = AXES.flatMap((axis, i) => (codes[i] > 1 ? [{ R: wholeTurn(axis, codes[i]), t: ORIGIN }] : []));
  const found = [IDENTITY_POSE];
  for (const known of found) {
    for (const step of steps) {
      const product = compose(step, known);
      if (!includes({ discrete: found.slice(1), continuous }, product)) found.push(product);
    }
  }
  return { discrete: found.slice(1), continuous };
}

/**
 * The codes that say most of `symmetries`, in the frame that `modelToBox` leads to, and whether they say all.
 * `reach` is the model's size: an axis that misses the centre by a fiftieth of it has no code.
 */
export function codesOfSymmetries(
  { discrete, continuous }: Symmetries,
  modelToBox: Pose,
  reach: number,
): { codes: SymmetryCodes; whole: boolean } {
  const slack = reach / 50;
  const boxToModel = invert(modelToBox);
  const motions = discrete.map((motion) => compose(modelToBox, compose(motion, boxToModel)));
  const lines = continuous.map(({ axis, offset }) => ({
    axis: normalise(apply(modelToBox.R, axis)),
    offset: transform(modelToBox, offset),
  }));
  const centred: Symmetries = {
    discrete: motions.filter(({ t }) => norm(t) < slack),
    continuous: lines.filter(({ axis, offset }) => norm(cross(axis, offset)) < slack),
  };
  const [x, y, z] = AXES.map((axis) => {
    if (centred.continuous.some((line) => norm(cross(line.axis, axis)) < SAME_ANGLE)) return -1;
    return [4, 2].find((count) => includes(centred, { R: wholeTurn(axis, count), t: ORIGIN })) ?? 1;
  });
  const coded = symmetriesOfCodes([x, y, z]);
  const whole =
    motions.every((motion) => norm(motion.t) < slack && includes(coded, motion)) &&
    coded.continuous.length >= lines.length;
  return { codes: [x, y, z], whole };
}
