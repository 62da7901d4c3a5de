import { centreOf } from '../geometry/bounds';
import { compose, IDENTITY_POSE, invert, transform, type Pose } from '../geometry/pose';
import { angleBetween } from '../geometry/rotation';
import { nearestEquivalent } from '../geometry/symmetry';
import { dot, norm, normalise, subtract, type Vec3 } from '../geometry/vector';
import type { Frame } from '../labels/frame';
import type { Label } from '../labels/label';
import type { Part } from '../mesh/mesh';

export type PartOf = (objId: number) => Part;

/** Where a part was seen, in some frame of reference, and how far its pose may be off along the line of sight. */
export interface Place {
  readonly pose: Pose;
  readonly eye: Vec3;
  readonly depthMm: number;
}

/** Shares of the diameter, and of the range where a label does not know its own uncertainty. */
const ASIDE = 0.3;
const USUAL_DEPTH_ERROR = 0.05;
/** A half turn counts about as much as lying `ASIDE`: a pose from few pins may be flipped. */
const TURNED = 4;

export function placeOf(
  { pose, uncertainty }: Pick<Label, 'pose' | 'uncertainty'>,
  worldToCamera = IDENTITY_POSE,
): Place {
  const cameraToWorld = invert(worldToCamera);
  const depthMm = uncertainty ? 1.5 * uncertainty.mm : USUAL_DEPTH_ERROR * norm(pose.t);
  return { pose: compose(cameraToWorld, pose), eye: cameraToWorld.t, depthMm };
}

/** How unlike two places of a part are. Below 1, they can be one instance. */
export function separation(a: Place, b: Place, { bounds, diameter, symmetries }: Part): number {
  const [from, to] = [a, b].map(({ pose }) => transform(pose, centreOf(bounds)));
  const aside = ASIDE * diameter;
  const gap = subtract(to, from);
  const [rayA, rayB] = [normalise(subtract(from, a.eye)), normalise(subtract(to, b.eye))];
  // The gap's Mahalanobis length, once each end has slid along its own ray.
  const [stiffA, stiffB] = [a, b].map(({ depthMm }) => 1 + (aside / (depthMm + 1e-6)) ** 2);
  const [alongA, alongB, shared] = [dot(gap, rayA), dot(gap, rayB), dot(rayA, rayB)];
  const slid =
    (stiffB * alongA ** 2 - 2 * shared * alongA * alongB + stiffA * alongB ** 2) / (stiffA * stiffB - shared ** 2);
  const turn = angleBetween(nearestEquivalent(a.pose, symmetries, b.pose).R, b.pose.R);
  return Math.sqrt(Math.max(dot(gap, gap) - slid, 0) / aside ** 2 + (turn / TURNED) ** 2);
}

/** Pairs items one to one, closest first, as far as their cost is below `limit`. */
export function pairUp<A, B>(
  these: readonly A[],
  those: readonly B[],
  cost: (a: A, b: B) => number,
  limit = 1,
): Map<A, B> {
  const options = these.flatMap((a) =>
    those.map((b) => ({ a, b, cost: cost(a, b) })).filter((pair) => pair.cost < limit),
  );
  const pairs = new Map<A, B>();
  const taken = new Set<B>();
  for (const { a, b } of options.sort((first, second) => first.cost - second.cost)) {
    if (pairs.has(a) || taken.has(b)) continue;
    pairs.set(a, b);
    taken.add(b);
  }
  return pairs;
}

/** A number that no instance of these frames has. */
export function freeInstance(frames: Iterable<Frame>): number {
  let free = 1;
  for (const { labels } of frames) for (const { instance = 0 } of labels) free = Math.max(free, instance + 1);
  return free;
}

interface Known {
  readonly instance: number;
  readonly objId: number;
  /** In the world, or in the camera of this run. */
  readonly run: number | 'world';
  readonly place: Place;
  /** Seen in the run's previous labelled frame, so that it may have moved on a little. */
  readonly at: number;
}

/**
 * Gives every label an instance number, keeping those that are there. `runs` are a scene's cameras, each with its
 * frames in order. With camera poses, labels at one place in the world are one instance; without them, and for
 * moving parts, a label continues the closest one of the frame before.
 */
export function withInstances(runs: readonly (readonly Frame[])[], partOf: PartOf): Frame[][] {
  let free = freeInstance(runs.flat());
  const known = new Map<string, Known>();
  const spaceOf = (frame: Frame, run: number) => (frame.worldToCamera ? 'world' : run);
  const remember = (frame: Frame, run: number, at: number, { instance, objId, ...label }: Label) => {
    if (instance === undefined) return;
    const space = spaceOf(frame, run);
    known.set(`${instance} ${space}`, { instance, objId, run: space, at, place: placeOf(label, frame.worldToCamera) });
  };
  // Last frame first, so that each numbered instance is known by its first place before the walk reaches it.
  const walk = runs
    .flatMap((frames, run) => frames.map((frame, index) => ({ frame, run, index })))
    .sort((a, b) => a.frame.imId - b.frame.imId);
  for (const { frame, run } of walk.toReversed()) for (const label of frame.labels) remember(frame, run, NaN, label);

  const result = runs.map((frames) => [...frames]);
  const previous = runs.map(() => -Infinity);
  for (const { frame, run, index } of walk) {
    const open = frame.labels.filter(({ instance, standing }) => instance === undefined && standing !== 'proposal');
    const present = new Set(frame.labels.map(({ instance }) => instance));
    const absent = [...known.values()].filter(
      (other) => other.run === spaceOf(frame, run) && !present.has(other.instance),
    );
    const places = new Map(open.map((label) => [label, placeOf(label, frame.worldToCamera)]));
    const cost = (label: Label, other: Known) =>
      label.objId === other.objId ? separation(places.get(label)!, other.place, partOf(label.objId)) : Infinity;
    const resting = frame.worldToCamera ? pairUp(open, absent, cost) : new Map<Label, Known>();
    const matched = new Set(resting.values());
    const mayHaveMoved = (label: Label, other: Known) =>
      !frame.worldToCamera || (label.moving && other.at === previous[run]);
    const moved = pairUp(
      open.filter((label) => !resting.has(label)),
      absent.filter((other) => !matched.has(other)),
      (label, other) => (mayHaveMoved(label, other) ? cost(label, other) : Infinity),
      Infinity,
    );
    const labels = frame.labels.map((label) =>
      places.has(label) ? { ...label, instance: (resting.get(label) ?? moved.get(label))?.instance ?? free++ } : label,
    );
    for (const label of labels) remember(frame, run, frame.imId, label);
    if (labels.length > 0) previous[run] = frame.imId;
    if (open.length > 0) result[run][index] = { ...frame, labels };
  }
  return result;
}
