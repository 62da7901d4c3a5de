import { measureTurnsJob } from '#shared/service/jobs/parts';
import { Shape } from '#shared/symmetry/find';
import { implement } from '../job';

export default implement(measureTurnsJob, async ({ path, objId, turns }, context) => {
  const dataset = await context.open({ path });
  return new Shape(await dataset.mesh(objId)).measure(turns);
});
