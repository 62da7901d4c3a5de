/** `overlay`: frames and single labels that the photo does not support. */
import { groupBy } from '../../lists';
import { SUPPORTED_FIT } from '../evidence/overlay';
import { finding } from '../finding';
import { place } from '../placed';
import { fitsPhoto, missesPhoto, nameOf, percent, type AuditedLabel, type Check } from '../scene';

/** As a share of the part's size. */
const PLACE_GRID = 0.01;

/** The same for labels that were carried from one another through the camera poses. */
function restingPlace(at: AuditedLabel): string | undefined {
  const { objId, diameter } = at.part;
  return (
    at.frame.worldToCamera &&
    [objId, ...place(at).centre.map((value) => Math.round(value / (PLACE_GRID * diameter)))].join()
  );
}

/** Frames in which most labels miss, although they rest just where labels that fit other frames do. */
export const checkDrift: Check = (scene) => {
  const anchors = new Set<string | undefined>(scene.labels.filter(fitsPhoto).flatMap((at) => restingPlace(at) ?? []));
  const restsWith = (at: AuditedLabel) => anchors.has(restingPlace(at));
  return [
    ...groupBy(
      scene.labels.filter(({ seen }) => seen.overlay),
      ({ imId }) => imId,
    ),
  ].flatMap(([imId, labels]) => {
    const missing = labels.filter(missesPhoto);
    if (missing.filter(restsWith).length <= labels.length / 2) return [];
    const message = `The photo does not support ${missing.length} of ${labels.length} labels, which fit other frames and rest in the same place. The frame's camera pose has likely drifted: snap its labels, or compute the camera poses again.`;
    return { ...finding('drift', 'warning', { ...scene, imId }, message), explains: missing };
  });
};

function describe(at: AuditedLabel): string {
  const { fit = 0, shiftedFit = 0, shift = [0, 0] } = at.seen.overlay ?? {};
  if (shiftedFit < SUPPORTED_FIT) {
    return `The photo supports only ${percent(fit)} of the outline of ${nameOf(at)}. Its pose or its object is wrong, or something unlabelled hides it.`;
  }
  return `${nameOf(at)} lies about ${Math.round(Math.hypot(...shift))} px from where the photo shows it. Snap it.`;
}

export const checkOverlay: Check = ({ labels }) =>
  labels
    .filter((at) => missesPhoto(at) && !at.label.unseen)
    .map((at) => finding('unsupported', at.label.review === 'accepted' ? 'note' : 'warning', at, describe(at)));
