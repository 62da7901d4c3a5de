import { readdir } from 'node:fs/promises';
import { UsageError } from '#shared/errors';
import { goesOutLabelled, nameIncomplete } from '#shared/export/selection';
import { splitOf } from '#shared/formats/bop/splits';
import { exportBopJob, type ExportInput, type ExportResult, type SceneSurvey } from '#shared/service/jobs/export-bop';
import { counted } from '#shared/text';
import type { Dataset } from '../../dataset/types';
import { isInside, realPath } from '../../files/confine';
import { ifPresent } from '../../files/errors';
import { stageFolder } from '../../files/write';
import { audit } from '../check/audit';
import { implement, type JobContext } from '../job';
import { exportScenes } from './scenes';
import { Shards } from './shards';
import { survey } from './survey';
import { exportTop } from './top';

const SCENES_NAMED = 20;

/** Before the long work, so that a wrong call fails at once. */
async function refuseWrongCall({ summary: { root, scenes } }: Dataset, { out, withhold }: ExportInput): Promise<void> {
  if (isInside(realPath(root), realPath(out)))
    throw new UsageError(`${out}: this is inside the dataset. Choose a folder beside it.`);
  const present = await ifPresent(readdir(out));
  if (present?.some((name) => !name.startsWith('.')))
    throw new UsageError(`${out}: the folder is not empty. Choose a new or an empty one.`);
  const splits = [...new Set(scenes.map(({ scene }) => splitOf(scene)))];
  const unknown = withhold.find((split) => !splits.includes(split));
  if (unknown !== undefined)
    throw new UsageError(`There is no split "${unknown}" to withhold; the splits are ${splits.join(', ')}.`);
}

function settleIncomplete(surveys: readonly SceneSurvey[], { incomplete }: ExportInput, { note }: JobContext): void {
  const sum = (count: (scene: SceneSurvey) => number) => surveys.reduce((total, scene) => total + count(scene), 0);
  const [open, unlabelled, pending] = [
    sum((scene) => scene.incomplete.length),
    sum((scene) => scene.unlabelled),
    sum((scene) => scene.pending),
  ];
  if (open > 0 && !incomplete) {
    const lines = surveys.filter((scene) => scene.incomplete.length > 0).map((scene) => `  ${nameIncomplete(scene)}`);
    throw new UsageError(
      [
        `${counted(open, 'frame is', 'frames are')} incomplete: a part with no label there would train as background.`,
        ...lines.slice(0, SCENES_NAMED),
        ...(lines.length > SCENES_NAMED ? [`  and ${counted(lines.length - SCENES_NAMED, 'more scene')}`] : []),
        'Finish them and mark them complete, or choose --incomplete skip or --incomplete include.',
      ].join('\n'),
    );
  }
  const left = [
    incomplete === 'skip' && open > 0 && counted(open, 'incomplete frame'),
    unlabelled > 0 && counted(unlabelled, 'unlabelled frame'),
    pending > 0 && counted(pending, 'draft or proposal', 'drafts and proposals'),
  ].filter(Boolean);
  if (left.length > 0) note(`Leaving out ${new Intl.ListFormat('en-GB').format(left as string[])}.`);
}

export default implement(exportBopJob, async (input, context): Promise<ExportResult> => {
  const { scope, out, incomplete, withhold, delta } = input;
  const dataset = await context.open(scope);
  await refuseWrongCall(dataset, input);
  settleIncomplete(
    (await survey(dataset, context)).filter(({ split }) => !withhold.includes(split)),
    input,
    context,
  );

  const { findings } = await audit(dataset, context, {
    only: ({ scene }, frame) => !withhold.includes(splitOf(scene)) && goesOutLabelled(frame, incomplete),
  });
  if (!input.allowErrors && findings.some(({ severity }) => severity === 'error'))
    return { outcome: 'refused', findings };

  if (!scope.shard) {
    const exported = await stageFolder(out, async (staging) =>
      exportTop(dataset, staging, await exportScenes(dataset, staging, input, context), delta, context),
    );
    return { outcome: 'written', exported, findings };
  }
  const shards = new Shards(dataset, input, scope.shard);
  await shards.write((staging) => exportScenes(dataset, staging, input, context));

  const exported =
    shards.allDone &&
    (await shards.join(out, (staging, records) => exportTop(dataset, staging, records, delta, context)));
  return exported ? { outcome: 'written', exported, findings } : { outcome: 'waiting', findings };
});
