import { cornersOf } from '../../geometry/bounds';
import { transform, type Pose } from '../../geometry/pose';
import { angleBetween } from '../../geometry/rotation';
import { median, toDegrees } from '../../geometry/scalar';
import { poseDistance } from '../../geometry/symmetry';
import type { ColourImage, DepthImage } from '../../image/image';
import type { Frame } from '../../labels/frame';
import { pinResiduals, withPose, type Label } from '../../labels/label';
import { CLICK_SIGMA_PX } from '../pins/cue';
import { shortfall } from '../pins/determinacy';
import { contradictedPin } from '../pins/outlier';
import { slidPins } from '../pins/track';
import { measureFit, type FitMeasure } from './measure';
import type { SnapModel } from './model';
import { snap, type Kept } from './snap';
import type { Occluder, SnapView } from './view';

/** A frame's pixels, and the models of its labels by object id. A label with no model is left out, also as an occluder. */
export interface FrameEvidence {
  readonly image: ColourImage;
  readonly depth?: DepthImage;
  readonly models: ReadonlyMap<number, SnapModel>;
}

export interface SnappedLabel {
  /** The label's position in `frame.labels`. */
  readonly index: number;
  /** The very same object, if nothing about it changed. */
  readonly label: Label;
  readonly kept?: Kept;
  readonly fit: number;
  /** How far the farthest corner of the model's box moved. */
  readonly movedMm: number;
  readonly movedDegrees: number;
}

/** Pins that miss by more than this belong to a pose that has since been replaced. */
const STALE_PINS_PX = 4 * CLICK_SIGMA_PX;

/** A kept label is not written again for a smaller change of its fit. */
const SAME_FIT = 0.1;

/** The frame's other labels, as things that may hide label `index`. */
export function occludersOf(labels: readonly Label[], index: number, models: FrameEvidence['models']): Occluder[] {
  return labels.flatMap((other, at) => {
    const model = models.get(other.objId);
    return model && at !== index && other.standing === 'label' && !other.fault
      ? [{ model, modelToCamera: other.pose }]
      : [];
  });
}

const viewOf = ({ camera, labels }: Frame, index: number, { image, depth, models }: FrameEvidence): SnapView => ({
  camera,
  image,
  depth,
  occluders: occludersOf(labels, index, models),
});

export function measureLabel(frame: Frame, index: number, evidence: FrameEvidence): FitMeasure | undefined {
  const { objId, pose } = frame.labels[index];
  const model = evidence.models.get(objId);
  return model && measureFit(model, viewOf(frame, index, evidence), pose);
}

function snapLabel(
  frame: Frame,
  index: number,
  model: SnapModel,
  evidence: FrameEvidence,
  alternatives?: readonly Pose[],
): SnappedLabel {
  const { camera } = frame;
  const label = frame.labels[index];
  const { pose: start, source } = label;
  const current = source === 'pins' || median(pinResiduals(camera, start, label.pins)) < STALE_PINS_PX;
  const pins = current ? label.pins : [];
  const problem = { camera, pins, bounds: model.bounds, surface: model };
  const determined = pins.length > 0 && !shortfall(problem, start);
  const view = {
    ...viewOf(frame, index, evidence),
    pins,
    outlier: determined ? contradictedPin(problem, [start]) : undefined,
  };
  const fromPins = determined && (source === 'pins' || source === 'snap');
  const { pose, kept, fit, uncertainty } = snap(model, [view], start, {
    alternatives,
    fromPins,
    stated: source === 'pins' ? undefined : label.uncertainty,
  });
  if (kept) {
    const scored = kept === 'unseen' || Math.abs((label.fit ?? Infinity) - fit) < SAME_FIT ? label : { ...label, fit };
    return { index, label: scored, kept, fit, movedMm: 0, movedDegrees: 0 };
  }
  return {
    index,
    fit,
    label: {
      ...withPose(label, pose, 'snap'),
      pins: slidPins(camera, pose, label.pins, model),
      standing: label.standing === 'draft' ? 'label' : label.standing,
      fit,
      ...(uncertainty && { uncertainty }),
    },
    movedMm: poseDistance(pose, start, cornersOf(model.bounds)),
    movedDegrees: toDegrees(angleBetween(pose.R, start.R)),
  };
}

/**
 * Snaps some of a frame's labels, the nearest first, so that each is in its place before it hides others.
 * `alternatives` gives, by a label's position, further poses to start from.
 */
export function snapLabels(
  frame: Frame,
  indices: readonly number[],
  evidence: FrameEvidence,
  alternatives?: ReadonlyMap<number, readonly Pose[]>,
): { frame: Frame; snapped: SnappedLabel[] } {
  const labels = [...frame.labels];
  const snapped = indices
    .flatMap((index) => {
      const model = evidence.models.get(labels[index].objId);
      return model ? [{ index, model, z: transform(labels[index].pose, model.centre)[2] }] : [];
    })
    .sort((a, b) => a.z - b.z)
    .map(({ index, model }) => {
      const result = snapLabel({ ...frame, labels }, index, model, evidence, alternatives?.get(index));
      labels[index] = result.label;
      return result;
    });
  const changed = labels.some((label, index) => label !== frame.labels[index]);
  return { frame: changed ? { ...frame, labels } : frame, snapped: snapped.sort((a, b) => a.index - b.index) };
}
