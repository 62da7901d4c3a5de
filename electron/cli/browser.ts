import { spawn } from 'node:child_process';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { InputError } from '#shared/errors';
import { listen } from '../service/server';
import { createService } from '../service/service';
import type { WorkspaceOptions } from '../service/workspace';
import { print } from './command';

/** Other users can read a command line, so the address and its token go by a private file. */
function openInBrowser(address: string): void {
  const folder = mkdtempSync(join(tmpdir(), 'posepin-'));
  const page = join(folder, 'open.html');
  writeFileSync(page, `<!doctype html><meta http-equiv="refresh" content="0;url=${address}">`);
  process.once('exit', () => rmSync(folder, { recursive: true, force: true }));
  const openers: Partial<Record<NodeJS.Platform, string[]>> = {
    darwin: ['open'],
    win32: ['rundll32', 'url.dll,FileProtocolHandler'],
  };
  const [program, ...args] = openers[process.platform] ?? ['xdg-open'];
  // Where there is no browser, the address is printed all the same.
  spawn(program, [...args, pathToFileURL(page).href], { stdio: 'ignore', detached: true })
    .on('error', () => {})
    .unref();
}

/** Prints the address, and ends at Ctrl+C with every edit in its file. */
export async function serveToBrowser(options: WorkspaceOptions & { port?: number; launch?: boolean }): Promise<void> {
  const stopped = new Promise((stop) =>
    ['SIGINT', 'SIGTERM', 'SIGHUP'].forEach((signal) => process.once(signal, stop)),
  );
  const service = createService(options);
  try {
    const { problem } = await service.workspace.session();
    // Only someone at this machine's own browser is offered to make a dataset of the folder.
    if (problem && !options.launch) throw new InputError(problem);
    const server = await listen(service, options.port ?? 0);
    console.error('Open this address in a browser. Ctrl+C stops PosePin.');
    print(server.address);
    if (options.launch) openInBrowser(server.address);
    await stopped;
    server.close();
  } finally {
    await service.close();
  }
}
