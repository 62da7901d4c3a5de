import { cornersOf } from '../../geometry/bounds';
import { compose, IDENTITY_POSE, type Pose } from '../../geometry/pose';
import { toRadians } from '../../geometry/scalar';
import { poseDistance } from '../../geometry/symmetry';
import type { Uncertainty } from '../../labels/label';
import { optimise, seenFrom, type Cue, type Optimum } from '../optimise';
import { pinCue } from '../pins/cue';
import { onContour } from '../pins/track';
import { posePrior, type PoseSpread } from '../prior';
import { uncertaintyOf } from '../uncertainty';
import { supportIn, type Support } from './measure';
import type { SnapModel } from './model';
import { scatterStarts } from './starts';
import { TUNING } from './tuning';
import { ViewEvidence, type SnapView } from './view';

export interface SnapOptions {
  /** Further poses to start from, such as the pins' other solutions. The images choose. */
  readonly alternatives?: readonly Pose[];
  /** How far off the start may be. By default a rough pose; or, where the start was solved from the pins, anything. */
  readonly spread?: PoseSpread;
  /** The start only repeats what the pins say, so it is no evidence of its own. */
  readonly fromPins?: boolean;
  /** The start's own uncertainty, where it has one. */
  readonly stated?: Uncertainty;
  /** Further evidence on the model-to-world pose, such as a table's plane. */
  readonly cues?: readonly Cue[];
  /** `track` follows few starts on fewer lines, for a start that is known to be close. */
  readonly effort?: 'full' | 'track';
}

/**
 * Why a pose stays: the part is out of view or hidden; the images show nothing like it there; or the start fits them
 * and was known more exactly than they can tell.
 */
export type Kept = 'unseen' | 'unsupported' | 'settled';

export interface SnapResult {
  /** Model to world. The start itself, if `kept` says why. */
  readonly pose: Pose;
  readonly kept?: Kept;
  /** The mean fit of the views that see the part. */
  readonly fit: number;
  /** At `pose`, in the order of the views. */
  readonly views: readonly Support[];
  /** Left out when the pose is kept. */
  readonly uncertainty?: Uncertainty;
}

const inCamera = ({ view }: ViewEvidence, modelToWorld: Pose): Pose =>
  compose(view.worldToCamera ?? IDENTITY_POSE, modelToWorld);
const inWorld = ({ worldToCamera }: SnapView, cue: Cue): Cue => (worldToCamera ? seenFrom(worldToCamera, cue) : cue);

/** Blur, bloom and a scan's own errors move a whole outline in or out. */
const biasPrior =
  (sigmaPx: number): Cue =>
  (_, equations, extras) => {
    equations.row.fill(0);
    equations.row[6] = 1;
    equations.addRow(extras[0], 1 / (sigmaPx * sigmaPx));
  };

/** All that is known of the pose before looking at the images. */
function knownCues(model: SnapModel, views: readonly SnapView[], start: Pose, options: SnapOptions): Cue[] {
  const doubt = options.fromPins ? 15 : 1;
  const spread = options.spread ?? {
    radians: doubt * toRadians(TUNING.turnDegrees),
    mm: doubt * TUNING.shiftShare * model.size,
    rayMm: doubt * TUNING.rayShare * model.size,
  };
  const seenFirst = compose(views[0].worldToCamera ?? IDENTITY_POSE, start);
  return [
    inWorld(views[0], posePrior(seenFirst, model.centre, spread)),
    ...views.flatMap((view) => {
      const { camera, pins = [], outlier, worldToCamera = IDENTITY_POSE } = view;
      if (pins.length === 0) return [];
      return inWorld(view, pinCue(camera, onContour(camera, compose(worldToCamera, start), pins, model), { outlier }));
    }),
    ...(options.cues ?? []),
  ];
}

type Guess = Pick<Optimum, 'pose' | 'extras'>;

/** Narrows the search step by step, and drops the worse guesses as it goes. */
function anneal(
  model: SnapModel,
  seeing: readonly ViewEvidence[],
  known: readonly Cue[],
  starts: readonly Pose[],
  firstPx: number,
  lines: number,
): Optimum | undefined {
  const { scanned } = model.edges;
  const finestPx = scanned ? TUNING.scanFinestPx : TUNING.finestPx;
  const fixed = [...known, biasPrior(scanned ? TUNING.scanBiasPx : TUNING.biasPx)];
  const corners = cornersOf(model.bounds);
  const mmPerPx = Math.min(...seeing.map((view) => view.mmPerPx));
  const descend = ({ pose, extras }: Guess, sigmaPx: number, most: number, iterations: number) => {
    const cues = seeing.flatMap((view) =>
      view.cues(inCamera(view, pose), sigmaPx, most).map((cue) => inWorld(view.view, cue)),
    );
    return optimise([...fixed, ...cues], pose, { extras, iterations, tolerance: 0.01 }) ?? [];
  };

  let guesses: Guess[] = starts.map((pose) => ({ pose, extras: new Float64Array(1) }));
  for (const view of seeing) view.learnColours(inCamera(view, starts[0]), firstPx);
  for (let sigmaPx = Math.max(firstPx, 1), round = 0; ; sigmaPx = Math.max(1, sigmaPx * TUNING.cooling), round++) {
    const fits = guesses
      .flatMap((guess) => descend(guess, sigmaPx, TUNING.coarseLines, 5))
      .sort((a, b) => a.cost - b.cost);
    if (fits.length === 0) return undefined;
    const room = Math.max(3, Math.ceil(guesses.length * (round === 0 ? 0.75 : TUNING.survival)));
    guesses = [];
    for (const fit of fits) {
      const repeats = guesses.some(({ pose }) => poseDistance(pose, fit.pose, corners) < 1.5 * sigmaPx * mmPerPx);
      if (!repeats && guesses.length < room) guesses.push(fit);
    }
    if (round === 1) for (const view of seeing) view.learnColours(inCamera(view, guesses[0].pose), sigmaPx);
    if (sigmaPx === 1) break;
  }
  let [best] = guesses.flatMap((guess) => descend(guess, 1, lines / 2, 6)).sort((a, b) => a.cost - b.cost);
  for (const sigmaPx of [(1 + finestPx) / 2, finestPx])
    [best = best] = best ? [descend(best, sigmaPx, lines, 8)].flat() : [];
  return best;
}

function judged(evidence: readonly ViewEvidence[], pose: Pose): Pick<SnapResult, 'pose' | 'fit' | 'views'> {
  const views = evidence.map((view) => supportIn(view, inCamera(view, pose)));
  const seen = views.reduce((sum, view) => sum + view.seen, 0);
  return { pose, views, fit: views.reduce((sum, view) => sum + view.fit * view.seen, 0) / (seen || 1) };
}

/** Fits one instance to its images. `start` is model-to-world, which for a single view is model-to-camera. */
export function snap(model: SnapModel, views: readonly SnapView[], start: Pose, options: SnapOptions = {}): SnapResult {
  const known = knownCues(model, views, start, options);
  const tracking = options.effort === 'track';
  const roots = [start, ...(options.alternatives ?? [])];
  const evidence = views.map(
    (view) =>
      new ViewEvidence(
        model,
        view,
        roots.map((root) => compose(view.worldToCamera ?? IDENTITY_POSE, root)),
      ),
  );
  const seeing = evidence.filter((view) => view.inView && view.sight(inCamera(view, start), 0.01).contour.count >= 10);
  if (seeing.length === 0) return { ...judged(evidence, start), kept: 'unseen' };

  const [first] = seeing;
  const { starts, spreadPx } = scatterStarts(first, known, roots, tracking ? 3 : TUNING.starts);
  const firstPx = Math.min(TUNING.firstSigma * spreadPx, 0.06 * first.sizePx);
  const lines = tracking ? TUNING.fineLines / 2 : TUNING.fineLines;
  let best = anneal(model, seeing, known, starts, firstPx, lines);
  const misled = seeing.filter((view) => best && view.depth && !view.depthShowsPart(inCamera(view, best.pose)));
  for (const view of misled) view.depth = undefined;
  if (misled.length > 0) best = anneal(model, seeing, known, starts, firstPx, lines);

  const result = best && judged(evidence, best.pose);
  if (!best || !result || result.fit < TUNING.minFit) return { ...judged(evidence, start), kept: 'unsupported' };
  const uncertainty = uncertaintyOf(best.information, model.bounds, TUNING.noise);
  const { stated } = options;
  if (stated && uncertainty && !options.fromPins && stated.mm < 1.2 * uncertainty.mm) {
    const apart = poseDistance(best.pose, start, cornersOf(model.bounds));
    if (apart < Math.hypot(stated.mm, uncertainty.mm)) return { ...judged(evidence, start), kept: 'settled' };
  }
  return { ...result, uncertainty };
}
