import { finalLabels, isLabelled, sceneName } from '#shared/labels/frame';
import { masksJob } from '#shared/service/jobs/masks';
import { counted } from '#shared/text';
import { shapeOf } from '../../dataset/derived';
import { ScenePlace } from '../../dataset/place';
import { implement } from '../job';
import { streamTasks } from '../pool';
import { orderMasks } from './draw';
import task from './masks.task';
import { meshSources } from './meshes';
import { listMasks } from './present';
import { MaskWriter } from './writer';

export default implement(masksJob, async ({ scope, delta }, context) => {
  const dataset = await context.open(scope);
  const sourceOf = meshSources(dataset);
  const total = { drawn: 0, current: 0, invisible: 0, setAside: 0 };
  for (const [index, ref] of dataset.selected.entries()) {
    const scene = await dataset.scene(ref);
    const frames = scene.imIds.map((imId) => scene.frame(imId)).filter(isLabelled);
    if (frames.length === 0) continue;
    const faulty = frames.flatMap(finalLabels).filter(({ fault }) => fault).length;
    if (faulty > 0)
      context.note(
        `${sceneName(ref)}: drew ${counted(faulty, 'label')} whose rotation is not rigid with the nearest rigid one. Check names them.`,
      );

    const present = await listMasks(scene);
    const inputs = frames.map((frame) => ({
      order: orderMasks(dataset, scene, frame, sourceOf),
      delta,
      present: present.get(frame.imId) ?? [],
    }));
    const writer = new MaskWriter(scene, new ScenePlace(dataset.summary.root, ref));
    let done = 0;
    for await (const output of streamTasks(task, inputs, context)) {
      const frame = frames[done++];
      await writer.add({ ...output, imId: frame.imId, shape: shapeOf(frame) });
      total[output.redrawn ? 'drawn' : 'current'] += output.infos.length;
      total.invisible += output.infos.filter((info) => info.px_count_visib === 0).length;
      context.progress({
        done: index + done / frames.length,
        total: dataset.selected.length,
        text: `Masks of ${sceneName(ref)}`,
      });
    }
    const edited = await writer.finish();
    total.setAside += writer.setAside;
    if (edited > 0)
      context.note(`${sceneName(ref)}: left out ${counted(edited, 'frame')} edited meanwhile. Write the masks again.`);
  }
  return total;
});
