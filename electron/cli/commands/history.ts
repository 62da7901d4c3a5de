import { UsageError } from '#shared/errors';
import { sameScene, sceneName } from '#shared/labels/frame';
import { framesChangedBy } from '#shared/service/api';
import { defineCommand, print, wholeNumber, withCam } from '../command';

export default defineCommand((command) =>
  withCam(command.description("List a scene's changes, or go back to before one"))
    .argument('<scene>', "a scene's folder")
    .option('--restore <step>', 'return to how the scene was before this step', wholeNumber(1))
    .action(async (path: string, { cam, restore }: { cam?: string; restore?: number }) => {
      const { openDataset } = await import('../../dataset/open');
      const dataset = await openDataset({ path, cam });
      const { selected } = dataset;
      if (selected.length !== 1) {
        const some = selected.slice(0, 3).map(sceneName).join(', ');
        throw new UsageError(
          `${path}: give one scene, and for a rig one --cam. This has ${selected.length}${some && `, such as ${some}`}.`,
        );
      }
      const scene = await dataset.scene(selected[0]);
      if (restore) {
        const { restoreScene } = await import('../../dataset/restore');
        const steps = await restoreScene(dataset, { ...scene.ref, step: String(restore) }).finally(() =>
          dataset.close(),
        );
        const step = steps.find((ref) => sameScene(ref, scene.ref));
        const others = new Set(steps.filter((ref) => ref !== step).map(sceneName));
        if (others.size > 0)
          console.error(`A part was reshaped, so its labels also changed in ${[...others].join(', ')}.`);
        return print(
          step
            ? `The scene is as it was before step ${restore}. --restore ${step.step} takes that back.`
            : 'The scene is like that already.',
        );
      }
      const history = await scene.history();
      if (history.length === 0) console.error('PosePin has not changed this scene.');
      for (const entry of history) {
        const { step, time, title } = entry;
        print(`${step.padStart(6)}  ${new Date(time).toLocaleString('sv-SE')}  ${title} (${framesChangedBy(entry)})`);
      }
    }),
);
