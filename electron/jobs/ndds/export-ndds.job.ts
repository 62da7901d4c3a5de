import { InputError, UsageError } from '#shared/errors';
import { uprightAxes } from '#shared/geometry/axes';
import { sceneName } from '#shared/labels/frame';
import { exportNddsJob } from '#shared/service/jobs/convert';
import { counted } from '#shared/text';
import { exportInto } from '../convert/outgoing';
import { survey } from '../export/survey';
import { implement } from '../job';
import { mapTasks } from '../pool';
import { ExportPlan } from './export-plan';
import frameTask, { type FrameExport } from './ndds-frame.task';

/** Frames in memory at a time. */
const BATCH = 512;

export default implement(exportNddsJob, async ({ scope, out, top, front, incomplete, images }, context) => {
  const options = { upright: uprightAxes(top, front), withIncomplete: incomplete === 'include', withImages: images };
  const dataset = await context.open(scope);
  const scenes = await survey(dataset, context);
  const open = scenes.find((scene) => scene.incomplete.length > 0);
  if (open && !incomplete) {
    throw new UsageError(
      `${sceneName(open)} has ${counted(open.incomplete.length, 'frame')} not marked complete (${open.incomplete.slice(0, 8).join(', ')}), ` +
        'whose unlabelled parts would train as background. Decide with --incomplete skip or --incomplete include.',
    );
  }
  const total = scenes.reduce(
    (sum, scene) => sum + scene.complete + (options.withIncomplete ? scene.incomplete.length : 0),
    0,
  );
  if (total === 0 && !scope.shard)
    throw new InputError(`${scope.path}: there is no complete, labelled frame to export`);

  return exportInto(out, scope.shard, async (staging) => {
    const plan = new ExportPlan(dataset, staging, options);
    const batch: FrameExport[] = [];
    let [frames, labels] = [0, 0];
    const write = () => {
      const before = frames - batch.length;
      return mapTasks(frameTask, batch.splice(0), context, (count) =>
        context.progress({ done: before + count, total, text: 'Writing frames' }),
      );
    };
    for await (const frame of plan.frames()) {
      frames++;
      labels += frame.objects.length;
      if (batch.push(frame) === BATCH) await write();
    }
    await write();
    const skipped = options.withIncomplete ? 0 : scenes.reduce((sum, scene) => sum + scene.incomplete.length, 0);
    context.note(`The objects' top is the meshes' ${top} and their front is ${front}.`);
    if (skipped) context.note(`Left out ${counted(skipped, 'frame')} not marked complete.`);
    plan.losses.forEach((loss) => context.note(loss));
    plan.outgoing.report(context);
    return { out, runs: plan.captures.size, frames, labels };
  });
});
