import { projectInto } from '../../camera/camera';
import { eigenSymmetric, invertSymmetric } from '../../geometry/linear';
import { compose, fromTwist, IDENTITY_POSE, transform, type Pose } from '../../geometry/pose';
import { NormalEquations } from '../equations';
import { optimise, type Cue } from '../optimise';
import { TUNING } from './tuning';
import type { ViewEvidence } from './view';

/** A root whose cost is this far above the best one's is not worth a look. */
const HOPELESS = 12;
const SAMPLES = 100;
const pixel = new Float64Array(8);

/** The mean of J'J, where J is how far a twist moves a point of the contour in the image. */
function imageMetric(view: ViewEvidence, modelToCamera: Pose): Float64Array {
  const { count, values } = view.sight(modelToCamera, 0.1).contour;
  const equations = new NormalEquations(6);
  for (let i = 0; i < SAMPLES && count > 0; i++) {
    const at = 6 * Math.floor((i * count) / SAMPLES);
    projectInto(view.camera, ...transform(modelToCamera, [values[at], values[at + 1], values[at + 2]]), pixel);
    for (let row = 2; row < 8; row += 3) {
      equations.setPointRow(
        modelToCamera.R,
        values[at],
        values[at + 1],
        values[at + 2],
        pixel[row],
        pixel[row + 1],
        pixel[row + 2],
      );
      equations.addRow(0, 1 / (2 * SAMPLES));
    }
  }
  equations.mirror();
  return equations.hessian;
}

const mixOf = (twists: readonly number[][], shares: readonly number[]): number[] =>
  twists.map((_, k) => twists.reduce((sum, twist, i) => sum + shares[i] * twist[k], 0));

/** Independent twists of one standard deviation, with the pixels that each moves the contour; the largest first. */
function doubts(information: Float64Array, metric: Float64Array): { twist: number[]; px: number }[] {
  const covariance = invertSymmetric(information) ?? new Float64Array(36);
  const axes = eigenSymmetric(covariance).map(({ value, vector }) =>
    vector.map((entry) => entry * Math.sqrt(Math.max(value, 0))),
  );
  const moves = axes.flatMap((a) =>
    axes.map((b) => metric.reduce((sum, entry, at) => sum + a[(at / 6) | 0] * entry * b[at % 6], 0)),
  );
  return eigenSymmetric(moves)
    .map(({ value, vector }) => ({ twist: mixOf(axes, vector), px: Math.sqrt(Math.max(value, 0)) }))
    .reverse();
}

/** Poses spread over what the `known` cues leave open around each root, and how far that moves the contour. */
export function scatterStarts(view: ViewEvidence, known: readonly Cue[], roots: readonly Pose[], count: number) {
  const fits = roots.flatMap((root) => optimise(known, root, { iterations: 5, tolerance: 0.01 }) ?? []);
  if (fits.length === 0) return { starts: roots, spreadPx: 1 };
  const lowest = Math.min(...fits.map(({ cost }) => cost));
  const likely = fits.filter(({ cost }, i) => i === 0 || cost < lowest + HOPELESS).slice(0, 3);
  const starts: Pose[] = [];
  let spreadPx = 0;
  for (const [index, { pose, information }] of likely.entries()) {
    const modes = doubts(information, imageMetric(view, compose(view.view.worldToCamera ?? IDENTITY_POSE, pose)));
    if (index === 0) spreadPx = Math.hypot(...modes.map(({ px }) => px));
    starts.push(pose);
    for (let i = 0; i < (index === 0 ? count - 1 : (count - 1) >> 1); i++) {
      const reach = (i % 2 ? -1 : 1) * TUNING.startReach * (1 + Math.floor(i / 12));
      starts.push(compose(pose, fromTwist(modes[(i >> 1) % 6].twist.map((entry) => entry * reach))));
    }
  }
  return { starts, spreadPx };
}
