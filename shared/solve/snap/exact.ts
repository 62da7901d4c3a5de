import { compose, fromTwist, type Pose } from '../../geometry/pose';
import { clamp, minBy } from '../../geometry/scalar';
import { optimise, type Cue, type Optimum } from '../optimise';
import { posePrior } from '../prior';
import { depthCue, depthScatter } from './depth-cue';
import { discounted } from './discount';
import { biasPrior, edgeCue, edgeScatter } from './edge-cue';
import { doubtfulMoves } from './starts';
import { TUNING } from './tuning';
import type { ViewEvidence } from './view';

const STEPS = { iterations: 10, tolerance: 0.003 };

/** The photo fitted alone: where it would put the part, and the cues that say how firmly. */
interface Opinion {
  readonly modelToCamera: Pose;
  readonly cues: readonly Cue[];
}

/** Holds a lone cue near the pose that the search found, in the directions that it says little about. */
function leash({ model, sizePx, mmPerPx, rayMmPerPx }: ViewEvidence, found: Pose): Cue {
  return posePrior(found, model.centre, {
    radians: Math.max(0.036, 4.8 / sizePx),
    mm: 3.6 * mmPerPx,
    rayMm: Math.max(0.06 * model.size, 1.2 * rayMmPerPx),
  });
}

/** The two edges of a thin wall are easily taken for each other, so poses a wall's width away get their chance. */
function shaken(view: ViewEvidence, cues: readonly Cue[], fit: Optimum): Optimum {
  const { pose, extras } = fit;
  const starts = doubtfulMoves(view, pose, fit.information)
    .slice(0, TUNING.shakes)
    .flatMap(({ twist, px }) => [-1, 1].map((sign) => twist.map((entry) => (sign * entry * TUNING.shakePx) / px)))
    .map((twist) => compose(pose, fromTwist(twist)));
  const fits = starts.flatMap((start) => optimise(cues, start, { extras, iterations: 6, tolerance: 0.03 }) ?? []);
  return minBy([fit, ...fits], ({ cost }) => cost) ?? fit;
}

export function photoOpinion(view: ViewEvidence, found: Pose, most: number): Opinion {
  const { model, sizePx, mmPerPx, rayMmPerPx } = view;
  const { scanned } = model.edges;
  const held = leash(view, found);
  let fit: Optimum = { pose: found, extras: new Float64Array(1), cost: 0, information: new Float64Array(0) };
  let cues: Cue[] = [];
  const descend = (...next: Cue[]) => {
    cues = next;
    fit = optimise([held, ...cues], fit.pose, { ...STEPS, extras: fit.extras }) ?? fit;
  };

  let lines = view.lines(found, view.depth ? 1.5 : 0.8, most / 2);
  const bias = biasPrior(
    (scanned ? TUNING.scanSwellingShare * sizePx : TUNING.biasPx) + TUNING.glareBiasPx * lines.glare,
  );
  if (view.depth) {
    // Depth and photo may be registered a few pixels apart, and the search had to please both.
    descend(bias, edgeCue(lines, 1.5));
    lines = view.lines(fit.pose, 0.8, most / 2);
  }
  descend(bias, edgeCue(lines, scanned ? 1 : TUNING.shakeSigmaPx));
  if (fit.information.length > 0) fit = shaken(view, [held, ...cues], fit);

  lines = view.lines(fit.pose, 0.5, most);
  const { eachPx, sharedPx } = edgeScatter(lines, fit.extras[0]);
  const finestPx = scanned ? TUNING.scanFinestPx : clamp(TUNING.kernel * eachPx, TUNING.finestPx, 1.5);
  const shading = view.shading(fit.pose);
  if (shading) fit = { ...fit, extras: Float64Array.of(fit.extras[0], ...shading.lights) };
  for (const sigmaPx of finestPx < 0.35 ? [0.4, finestPx] : [finestPx]) {
    descend(bias, edgeCue(lines, sigmaPx), ...(shading ? [shading.cue] : []));
  }

  // Where mesh and photo still differ in shape, the pose has soaked up a like amount unseen.
  const misfitPx = Math.max(0, sharedPx - TUNING.exactPx) + (scanned ? TUNING.scanMisfitPx : 0);
  const px = (factor: number) => TUNING.sharedPx + factor * misfitPx;
  const shared = {
    radians: px(TUNING.sharedTurn) / (sizePx / 2),
    mm: px(TUNING.sharedShift) * mmPerPx,
    rayMm: px(TUNING.sharedRay) * rayMmPerPx,
  };
  const inflation = 1 + TUNING.inflationPerPx * misfitPx;
  return { modelToCamera: fit.pose, cues: discounted(cues, fit, model.centre, inflation, shared) };
}

export function depthOpinion(view: ViewEvidence, found: Pose): Cue[] {
  const pairs = view.depthPairs(found, 0.5, Infinity);
  if (!pairs) return [];
  const { model } = view;
  const scatterMm = Math.max(depthScatter(pairs, found, 3 * view.depthSigma(1)), 0.1 * view.mmPerPx);
  const cue = depthCue(pairs, TUNING.depthKernel * scatterMm);
  const fit = optimise([leash(view, found), cue], found, STEPS);
  if (!fit) return [];
  const mm = TUNING.depthShared * scatterMm + (model.edges.scanned ? TUNING.scanSurfaceShare * model.size : 0);
  const shared = { radians: mm / (model.size / 2), mm };
  return discounted([cue], fit, model.centre, TUNING.depthInflation, shared);
}
