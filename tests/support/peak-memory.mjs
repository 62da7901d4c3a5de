// Loaded into the command line with --import: says at its end how much memory it had at most, all threads together.
import { readFileSync, writeSync } from 'node:fs';
import { isMainThread } from 'node:worker_threads';

// On Linux, maxRSS starts from the parent's, so a large benchmark process would hide the command's own peak.
const peakKb = () =>
  process.platform === 'linux'
    ? /VmHWM:\s*(\d+)/.exec(readFileSync('/proc/self/status', 'utf8'))[1]
    : process.resourceUsage().maxRSS;

if (isMainThread) process.on('exit', () => writeSync(2, `\npeak ${peakKb()} kB\n`));
