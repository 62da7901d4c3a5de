// Loaded into the command line with --import: says at its end how much memory it had at most, all threads together.
import { writeSync } from 'node:fs';
import { isMainThread } from 'node:worker_threads';

if (isMainThread) process.on('exit', () => writeSync(2, `\npeak ${process.resourceUsage().maxRSS} kB\n`));
