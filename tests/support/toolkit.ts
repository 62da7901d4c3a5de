import { join } from 'node:path';
import { start } from './cli';

const { POSEPIN_TOOLKIT: toolkit, POSEPIN_PYTHON: python = 'python3' } = process.env;

export const hasToolkit = !!toolkit;
export const NO_TOOLKIT = 'POSEPIN_TOOLKIT does not name a checkout of the BOP toolkit';

/** Runs a Python script, which is given the toolkit's folder before `args`. Throws if it fails. */
export async function withToolkit(script, ...args) {
  const env = { EGL_PLATFORM: 'surfaceless', PYOPENGL_PLATFORM: 'egl', PYTHONDONTWRITEBYTECODE: '1' };
  const run = await start(python, [script, toolkit, ...args], { env }).ended;
  if (run.status !== 0) throw new Error(`${script} failed:\n${run.stderr}`);
  return run;
}

export const EVALUATE = join(import.meta.dirname, 'toolkit_evaluate.py');
