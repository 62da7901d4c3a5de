import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { cameraKey, sameCamera } from '#shared/camera/camera';
import { undistortedCamera } from '#shared/camera/undistort';
import { InputError, UsageError } from '#shared/errors';
import { paddedId } from '#shared/formats/bop/names';
import { MM_PER_CM } from '#shared/formats/ndds/conventions';
import { uprightAxes } from '#shared/geometry/axes';
import { compose } from '#shared/geometry/pose';
import { rescaled } from '#shared/geometry/rescale';
import { isLabelled, sceneName, type SceneRef } from '#shared/labels/frame';
import { exportNddsJob } from '#shared/service/jobs/convert';
import { counted } from '#shared/text';
import type { Dataset } from '../../dataset/types';
import { readImageSize } from '../../images/read';
import { exportInto, Outgoing } from '../convert/outgoing';
import { implement } from '../job';
import { depthFileOf, orderMasks } from '../masks/draw';
import { meshSources } from '../masks/meshes';
import { runScenes } from '../scenes';
import { classNames, ExportedCapture } from './export-capture';
import frameTask, { type FrameExport } from './ndds-frame.task';

/** Instance ids from here on belong to labels that have no identity across frames. */
const UNNAMED_IDS = 2 ** 23;

async function refuseIncomplete(dataset: Dataset): Promise<void> {
  for (const ref of dataset.selected) {
    const scene = await dataset.scene(ref);
    const imIds = scene.imIds.filter((imId) => isLabelled(scene.frame(imId)) && !scene.frame(imId).complete);
    if (imIds.length === 0) continue;
    throw new UsageError(
      `${sceneName(ref)} has ${counted(imIds.length, 'frame')} not marked complete (${imIds.slice(0, 8).join(', ')}), ` +
        'whose unlabelled parts would train as background. Decide with --incomplete skip or --incomplete include.',
    );
  }
}

export default implement(exportNddsJob, async ({ scope, out, top, front, incomplete }, context) => {
  const upright = uprightAxes(top, front);
  const dataset = await context.open(scope);
  if (!incomplete) await refuseIncomplete(dataset);
  const [outgoing, sourceOf, names] = [new Outgoing(), meshSources(dataset), classNames(dataset.summary.parts)];
  const result = { out, runs: 0, frames: 0, labels: 0 };
  const said = new Set([`The objects' top is the models' ${top} and their front is ${front}.`]);

  await exportInto(out, scope.shard, async (staging) => {
    // The present scene's captures: its cameras share them, and each change of intrinsics starts another.
    let [current, captures]: [string, ExportedCapture[]] = ['', []];
    const plan = async (ref: SceneRef) => {
      if (ref.scene !== current) [current, captures] = [ref.scene, []];
      const scene = await dataset.scene(ref);
      const byCamera = new Map<string, { capture: ExportedCapture; pinhole: FrameExport['pinhole'] }>();
      const inputs: FrameExport[] = [];
      for (const imId of scene.imIds) {
        const frame = scene.frame(imId);
        const labels = outgoing.labelsOf(ref, frame);
        if (!(frame.complete || (labels.length > 0 && incomplete === 'include'))) continue;
        const order = orderMasks(dataset, scene, frame, sourceOf);
        const size = await readImageSize(order.photo);
        const key = [cameraKey(frame.camera), size.width, size.height].join();
        if (!byCamera.has(key)) {
          const place = ref.scene.includes('/') ? ref.scene : `scenes/${ref.scene === '.' ? paddedId(1) : ref.scene}`;
          const folder = join(staging, byCamera.size > 0 ? `${place}_${byCamera.size + 1}` : place);
          if (!captures[byCamera.size]) result.runs++;
          const capture = (captures[byCamera.size] ??= new ExportedCapture(folder, dataset, names, upright));
          const pinhole = undistortedCamera(frame.camera, size);
          capture.cameras.push({ name: ref.cam || 'Viewpoint', camera: pinhole, size });
          mkdirSync(folder, { recursive: true });
          if (byCamera.size > 0)
            said.add('A capture has one set of intrinsics, so scenes where they change are split.');
          if (!sameCamera(pinhole, frame.camera))
            said.add('NDDS has no lens distortion, so the images are undistorted.');
          byCamera.set(key, { capture, pinhole });
        }
        const { capture, pinhole } = byCamera.get(key)!;
        const objects: FrameExport['objects'][number][] = [];
        for (const [gtId, { objId, pose, instance, pins }] of labels.entries()) {
          const { className, classId, size: sides, objectToModel } = await capture.classOf(objId);
          const objectToCamera = rescaled(compose(pose, objectToModel), 1 / MM_PER_CM);
          const identity =
            instance === undefined
              ? { instanceId: UNNAMED_IDS + gtId }
              : { instanceId: instance + 1, name: `${className}_${instance}` };
          objects.push({ className, classId, ...identity, objectToCamera, centre: objectToCamera.t, size: sides });
          const { scaleUnknown, symmetries } = dataset.part(objId);
          if (scaleUnknown)
            said.add('Some lengths have an unknown scale, which NDDS cannot say: they are not true centimetres.');
          if (symmetries.discrete.length + symmetries.continuous.length)
            said.add("NDDS has no symmetries; they are kept in each capture's meshes/models_info.json.");
          if (pins.length > 0) said.add('NDDS has no place for pins, uncertainty or review marks.');
        }
        const depth = depthFileOf(scene, frame);
        if (!depth) said.add('Frames without depth get no depth image.');
        if (frame.ignore) said.add('NDDS has no place for regions to ignore.');
        const stem = join(capture.folder, paddedId(imId) + (ref.cam && `.${ref.cam}`));
        const worldToCamera = frame.worldToCamera && rescaled(frame.worldToCamera, 1 / MM_PER_CM);
        inputs.push({ order, depth, stem, size, pinhole, worldToCamera, objects });
        result.frames++;
        result.labels += labels.length;
      }
      const finish = () => Promise.all([...byCamera.values()].map(({ capture }) => capture.writeSettings()));
      return { inputs, take() {}, finish };
    };
    await runScenes(frameTask, dataset.selected, context, 'Exporting', plan);
    if (result.frames === 0 && !scope.shard)
      throw new InputError(`${scope.path}: there is no labelled frame to export`);
  });
  said.forEach((message) => context.note(message));
  outgoing.report(context);
  return result;
});
