/** `unit` and `direction`: poses that fit once they are read another way. */
import { norm } from '../../geometry/vector';
import { groupBy } from '../../lists';
import { counted } from '../../text';
import { finding, type Place, type Severity } from '../finding';
import { UNIT_NAMES, type Reading } from '../readings';
import {
  fitsPhoto,
  missesPhoto,
  nameOf,
  type AuditedLabel,
  type AuditedScene,
  type Check,
  type Verdict,
} from '../scene';

/** Without depth to decide: a part farther off than this is less likely than a mesh that is too large. */
const FARTHEST_MM = 20_000;

const DIRECTIONS = {
  inverted: ['The pose goes from camera to model, and BOP wants model to camera.', 'invert'],
  transposed: [
    'The rotation is transposed: it was written column by column, and BOP wants row by row.',
    'transpose the rotation',
  ],
  opengl: [
    "The pose is in OpenGL's camera axes (y up, z back), and BOP wants OpenCV's (y down, z forward).",
    "turn into OpenCV's axes",
  ],
} as const;

const keyOf = (reading?: Reading): string => (reading ? `${reading.direction} ${reading.factor}` : '');

/** Scaling the pose and shrinking the mesh give the same picture, so depth or common sense must say which is wrong. */
function posesAtFault(votes: readonly AuditedLabel[], { factor }: Reading): boolean {
  const ratios = votes.flatMap(({ seen }) => seen.misreading?.depthRatio ?? []);
  const near = (wanted: number) => ratios.filter((ratio) => Math.abs(Math.log(ratio / wanted)) < 0.2).length;
  if (near(1) !== near(1 / factor)) return near(1) > near(1 / factor);
  return factor > 1 && factor * norm(votes[0].label.pose.t) < FARTHEST_MM;
}

function meshVerdict(place: Place, labels: readonly AuditedLabel[], { factor }: Reading): Verdict {
  const names = [...new Set(labels.map(nameOf))].join(', ');
  const unit = [...UNIT_NAMES].find(([mm]) => 1 / mm === factor)?.[1];
  const fault = unit ? `in ${unit}` : `${factor} times too large`;
  const message = `The mesh of ${names} is ${fault}, and the poses in millimetres. Add the part again with its right unit.`;
  return { ...finding('mesh-unit', 'error', place, message), explains: labels };
}

function verdictsOn(
  place: Place,
  severity: Severity,
  labels: readonly AuditedLabel[],
  votes: readonly AuditedLabel[],
  reading: Reading,
): Verdict[] {
  const { direction, factor } = reading;
  const meshAtFault = factor !== 1 && !posesAtFault(votes, reading);
  const unit = UNIT_NAMES.get(factor);
  const faults = [
    ...(direction === 'right' ? [] : [[direction, ...DIRECTIONS[direction]] as const]),
    ...(factor === 1 || meshAtFault
      ? []
      : [
          [
            'pose-unit',
            `The translation is ${unit ? `in ${unit}` : `${Math.round(1 / factor)} times too large`}, and BOP wants millimetres.`,
            'convert to millimetres',
          ] as const,
        ]),
  ];
  const certain = votes.some(({ seen }) => seen.misreading?.confirmed);
  const subject = labels.length === 1 ? nameOf(labels[0]) : counted(labels.length, 'label');
  const proof = certain
    ? 'Read that way, it fits the images.'
    : 'Read that way, it is in view, though the images do not confirm it.';
  const repair = {
    title: `${subject}: ${faults.map(([, , action]) => action).join(' and ')}`,
    poses: {
      reading: { direction, factor: meshAtFault ? 1 : factor },
      labels: labels.map(({ imId, gtId, label: { pose } }) => ({ imId, gtId, was: [...pose.R, ...pose.t] })),
    },
  };
  return [
    ...faults.map(([cause, fault], i) => ({
      ...finding(cause, severity, place, `${subject}: ${fault[0].toLowerCase()}${fault.slice(1)} ${proof}`),
      explains: labels,
      ...(certain && i === 0 && { repair }),
    })),
    ...(meshAtFault ? [meshVerdict(place, labels, reading)] : []),
  ];
}

/** What one program wrote, it wrote one way. So where most labels show a fault, it is in all that do not speak against it. */
function sharedFault(labels: readonly AuditedLabel[]) {
  const groups = [...groupBy(labels, ({ seen }) => keyOf(seen.misreading))].filter(([key]) => key);
  const [key, votes] = groups.sort(([, a], [, b]) => b.length - a.length)[0] ?? ['', []];
  const reading = votes[0]?.seen.misreading;
  if (
    !reading ||
    votes.length < 2 ||
    votes.length < 0.3 * labels.length ||
    labels.filter(fitsPhoto).length > votes.length / 2
  )
    return undefined;
  const votesByFrame = groupBy(votes, ({ imId }) => imId);
  const affected = labels.filter((at) => {
    if (keyOf(at.seen.misreading) === key) return true;
    if (at.label.source !== 'imported') return false;
    // Near a half turn, a rotation and its transpose look alike, and both fit.
    return !fitsPhoto(at) || (reading.direction === 'transposed' && reading.factor === 1 && votesByFrame.has(at.imId));
  });
  return { reading, votes, affected };
}

function wholeGroup(place: Place, labels: readonly AuditedLabel[]): Verdict[] {
  const shared = sharedFault(labels);
  return shared ? verdictsOn(place, 'error', shared.affected, shared.votes, shared.reading) : [];
}

/** The fault of a whole scene, then of whole parts, then of whole frames, then of single labels. */
export const checkConventions: Check = (scene: AuditedScene) => {
  const verdicts: Verdict[] = [];
  let open = scene.labels.filter(({ part, seen }) => !(part.scaleUnknown && seen.misreading?.factor !== 1));
  const settle = (found: Verdict[]) => {
    const explained = new Set(found.flatMap(({ explains = [] }) => explains));
    open = open.filter((at) => !explained.has(at));
    verdicts.push(...found);
  };
  settle(wholeGroup(scene, open));
  const scaled = (labels: AuditedLabel[]) => labels.some(({ seen }) => seen.misreading && seen.misreading.factor !== 1);
  settle(
    [...groupBy(open, ({ part }) => part.objId).values()].filter(scaled).flatMap((labels) => wholeGroup(scene, labels)),
  );
  settle([...groupBy(open, ({ imId }) => imId)].flatMap(([imId, labels]) => wholeGroup({ ...scene, imId }, labels)));
  const mostlyRight = open.filter(missesPhoto).length <= Math.max(1, open.length / 4);
  for (const at of open) {
    const { misreading, impossible } = at.seen;
    // Among many labels that miss for another reason, some fit when read another way, by chance.
    if (!impossible && !mostlyRight) continue;
    if (misreading?.confirmed)
      verdicts.push(...verdictsOn(at, impossible ? 'error' : 'warning', [at], [at], misreading));
    else if (misreading && misreading.factor !== 1) verdicts.push(...verdictsOn(at, 'warning', [at], [at], misreading));
  }
  return verdicts;
};
