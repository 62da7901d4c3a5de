import { existsSync } from 'node:fs';
import { start } from './cli';
import { dataPath, hasData, NO_DATA } from './data';

const PYTHON = process.env.POSEPIN_PYTHON ?? 'python3';

/** A script of the `tools` folder that lies beside the public data. */
const toolPath = (name) => dataPath('../tools', name);

/** Why that script cannot run here, if it cannot. */
export async function toolObstacle(name, modules) {
  if (!hasData) return NO_DATA;
  if (!existsSync(toolPath(name))) return `there is no tools/${name} beside POSEPIN_DATA`;
  const run = await start(PYTHON, ['-c', `import ${modules}`]).ended.catch(() => undefined);
  return run?.status === 0 ? undefined : `POSEPIN_PYTHON does not name a Python with ${modules}`;
}

/** Throws if the script fails. */
export async function runTool(name, args, env = {}) {
  const run = await start(PYTHON, [toolPath(name), ...args], { env: { PYTHONDONTWRITEBYTECODE: '1', ...env } }).ended;
  if (run.status !== 0) throw new Error(`${name} failed:\n${run.stderr}`);
  return run;
}
