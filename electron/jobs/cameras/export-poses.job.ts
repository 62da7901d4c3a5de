import { extname } from 'node:path';
import type { z } from 'zod';
import { inFile, InputError, UsageError } from '#shared/errors';
import { cameraMoves, mountToCamera } from '#shared/formats/poses/chain';
import { poseOf } from '#shared/formats/poses/convention';
import { writePosesCsv, writePosesJson, type PoseRecord } from '#shared/formats/poses/write';
import { compose, IDENTITY_POSE, invert, type Pose } from '#shared/geometry/pose';
import { finalLabels, type Frame } from '#shared/labels/frame';
import { partName } from '#shared/mesh/mesh';
import { handEyeOf, placementOf } from '#shared/placement/robot';
import { exportPosesJob } from '#shared/service/jobs/cameras';
import { counted } from '#shared/text';
import type { SceneStore } from '../../dataset/types';
import { writeAtomic } from '../../files/write';
import { implement } from '../job';
import { needOneScene, readRig, transformIn } from './rig';

type Input = z.output<typeof exportPosesJob.input>;

/** For each frame, from the frame of reference that was asked for to the camera. */
async function referenceToCamera(input: Input, scene: SceneStore): Promise<(frame: Frame) => Pose | undefined> {
  if (input.frame === 'camera') return () => IDENTITY_POSE;
  if (input.frame === 'world') return (frame) => frame.worldToCamera;
  if (!input.handEye) throw new UsageError('--frame robot needs --hand-eye');
  const handEye = handEyeOf(await transformIn(input.handEye), input);
  if (!cameraMoves(handEye.direction)) return () => mountToCamera(handEye);
  if (!input.poses) throw new UsageError("With the camera on the arm, --frame robot needs the robot's --poses");
  const frames = scene.imIds.map((imId) => scene.frame(imId));
  const placement = placementOf(await readRig(input.poses, input, scene, frames), input);
  return ({ imId }) => placement.get(imId);
}

/** The flange's pose in the model's frame when the tool is at the grasp. */
async function flangeToModel(input: Input): Promise<Pose | undefined> {
  const read = async (path?: string) => {
    if (!path) return IDENTITY_POSE;
    const { content } = await transformIn(path);
    return inFile(path, () => poseOf(content, input, { unit: '--unit', rotation: '--rotation' }));
  };
  return input.grasp || input.tool ? compose(await read(input.grasp), invert(await read(input.tool))) : undefined;
}

export default implement(exportPosesJob, async (input, context) => {
  const { out, frame: reference, objId } = input;
  if (reference !== 'robot' && (input.handEye || input.poses)) throw new UsageError('--hand-eye and --poses go with --frame robot');
  if ([input.poses, input.handEye, input.grasp, input.tool].includes(out)) throw new UsageError(`${out} is an input; write elsewhere`);
  const dataset = await context.open(input.scope);
  if (input.poses) needOneScene(dataset, '--poses');
  if (input.handEye && new Set(dataset.selected.map(({ cam }) => cam)).size > 1) {
    throw new UsageError("A hand-eye calibration is one camera's; choose it with --cam");
  }
  const offset = await flangeToModel(input);
  const records: PoseRecord[] = [];
  const objects = new Set<number>();
  let [frames, unplaced, faulty] = [0, 0, 0];
  for (const [done, ref] of dataset.selected.entries()) {
    context.signal.throwIfAborted();
    context.progress({ done, total: dataset.selected.length, text: 'Reading poses' });
    const scene = await dataset.scene(ref);
    const toCamera = await referenceToCamera(input, scene);
    for (const imId of scene.imIds) {
      const frame = scene.frame(imId);
      const view = toCamera(frame);
      const before = records.length;
      for (const [gtId, label] of finalLabels(frame).entries()) {
        if (objId !== undefined && label.objId !== objId) continue;
        if (label.fault) faulty++;
        else if (!view) unplaced++;
        else {
          const pose = compose(invert(view), label.pose);
          const name = partName(dataset.part(label.objId));
          const keys = { ...ref, im_id: imId, time_us: frame.timeUs, gt_id: gtId, obj_id: label.objId, part: name, instance: label.instance };
          records.push({ keys, pose, pick: offset && compose(pose, offset) });
          objects.add(label.objId);
        }
      }
      if (records.length > before) frames++;
    }
  }
  if (records.length === 0) {
    throw new InputError(unplaced > 0 ? 'No labelled frame has a camera pose. Get camera poses first.' : 'There are no labels to export.');
  }
  if (input.grasp && objects.size > 1) throw new UsageError(`A grasp is one part's; choose it with --obj ${[...objects].join('|')}`);
  const unscaled = [...objects].map((id) => dataset.part(id)).find((part) => part.scaleUnknown);
  if (unscaled) throw new InputError(`${partName(unscaled)} has no known size, so its poses have no unit. Give it one known length first.`);
  if (unplaced > 0) context.note(`Left out ${counted(unplaced, 'label')} in frames without a camera pose.`);
  if (faulty > 0) context.note(`Left out ${counted(faulty, 'label')} with a faulty rotation.`);
  const write = (input.format ?? extname(out).toLowerCase().slice(1)) === 'json' ? writePosesJson : writePosesCsv;
  await writeAtomic(out, write(records, reference, { unit: input.unit ?? 'mm', rotation: input.rotation ?? 'xyzw' }));
  return { poses: records.length, frames };
});
