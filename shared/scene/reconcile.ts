import { eigenSymmetric } from '../geometry/linear';
import { minBy, toRadians } from '../geometry/scalar';
import { equationsAt, optimise, type Cue, type Optimum } from '../solve/optimise';
import { posePrior } from '../solve/prior';
import type { SnapModel } from '../solve/snap/model';
import type { Pose } from '../geometry/pose';

/** An instance as the images place it, with what its pins say of the same model-to-world pose. */
export interface Disputed {
  readonly model: SnapModel;
  readonly pose: Pose;
  readonly pins: readonly Cue[];
}

/** The shared errors that are tried: each of these turns with each of these shares of a part's size. */
const ERRORS = [0.5, 1, 2, 3].flatMap((degrees) => [0.003, 0.008, 0.015, 0.025].map((share) => ({ degrees, share })));
/** Pins overrule the images only at odds of about 400 to 1, and no one instance can decide that for the others. */
const MARGIN = 6;
const MOST_SAY = 8;

const logVolume = (information: Float64Array): number =>
  eigenSymmetric(information).reduce((sum, { value }) => sum + Math.log(value) / 2, 0);

function allowing(
  { model, pose, pins }: Disputed,
  { degrees, share }: (typeof ERRORS)[number],
): { fit?: Optimum; gain: number } {
  const prior = posePrior(pose, model.centre, { radians: toRadians(degrees), mm: share * model.size });
  const fit = optimise([prior, ...pins], pose, { tolerance: 1e-4 });
  if (!fit) return { gain: 0 };
  const freedom = logVolume(fit.information) - logVolume(equationsAt([prior], pose).hessian);
  return { fit, gain: equationsAt(pins, pose).cost - fit.cost - freedom };
}

/**
 * An error in a scan or a calibration is the same in every view, so more views do not average it out, and the images
 * alone cannot show it. Pins can: where they miss the fitted poses by more than clicks do, this finds how large such
 * an error is likeliest to be, and weighs both accordingly. Undefined where pins and images agree.
 */
export function reconciled(instances: readonly Disputed[]): (Optimum | undefined)[] | undefined {
  const trials = ERRORS.map((error) => instances.map((instance) => allowing(instance, error)));
  const support = (trial: (typeof trials)[number]) =>
    trial.reduce((sum, { gain }) => sum + Math.min(gain, MOST_SAY), 0);
  const best = minBy(trials, (trial) => -support(trial));
  return best && support(best) > MARGIN ? best.map(({ fit }) => fit) : undefined;
}
