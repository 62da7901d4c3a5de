import { join } from 'node:path';
import { BrowserWindow, dialog, nativeTheme, screen } from 'electron';
import { APP_ROOT } from '../service/home';
import type { Workspace } from '../service/workspace';
import { PAGE } from './guards';

const CLOSE_RETRY_MS = 150;
const SAVE_PATIENCE_MS = 3000;
const CRASH_LOOP_MS = 10_000;

/** The page vetoes closing while edits are on their way. That is over in a moment, unless they cannot be written. */
function closeOnceSaved(window: BrowserWindow): void {
  let firstVeto: number | undefined;
  window.webContents.on('will-prevent-unload', async () => {
    firstVeto ??= performance.now();
    if (performance.now() - firstVeto < SAVE_PATIENCE_MS) {
      setTimeout(() => window.isDestroyed() || window.close(), CLOSE_RETRY_MS);
      return;
    }
    firstVeto = undefined;
    const { response } = await dialog.showMessageBox(window, {
      type: 'warning',
      message: 'Your last edits are not saved yet',
      detail: 'PosePin keeps trying while the window is open. If you close it now, they are lost.',
      buttons: ['Keep the window open', 'Close and lose them'],
      defaultId: 0,
      cancelId: 0,
    });
    if (response === 1) window.destroy();
  });
}

function recoverFromCrashes(window: BrowserWindow, workspace: Workspace): void {
  let lastCrash = -Infinity;
  window.webContents.on('render-process-gone', async (_, { reason }) => {
    if (reason === 'clean-exit' || window.isDestroyed()) return;
    const message = `The window ${reason === 'oom' ? 'ran out of memory' : 'crashed'}`;
    const safe = 'Every edit that was shown as saved is on disk.';
    if (performance.now() - lastCrash < CRASH_LOOP_MS) {
      const buttons = ['Reload', 'Quit'];
      const { response } = await dialog.showMessageBox(window, {
        type: 'error',
        message: `${message} again`,
        detail: safe,
        buttons,
      });
      if (response === 1) return window.destroy();
    }
    lastCrash = performance.now();
    workspace.announce(`${message} and was reloaded. ${safe}`);
    setImmediate(() => window.isDestroyed() || window.reload());
  });
}

export function openWindow(workspace: Workspace): BrowserWindow {
  const room = screen.getPrimaryDisplay().workAreaSize;
  const window = new BrowserWindow({
    title: 'PosePin',
    width: Math.min(1600, room.width),
    height: Math.min(1000, room.height),
    minWidth: 900,
    minHeight: 560,
    icon: join(APP_ROOT, 'resources/icons/256x256.png'),
    backgroundColor: nativeTheme.shouldUseDarkColors ? '#16181d' : '#f4f5f7',
    webPreferences: {
      preload: join(APP_ROOT, 'dist/node/preload.cjs'),
      contextIsolation: true,
      sandbox: true,
      nodeIntegration: false,
      spellcheck: false,
    },
  });
  closeOnceSaved(window);
  recoverFromCrashes(window, workspace);
  // A load that a quick close interrupts is no fault.
  window.loadURL(PAGE).catch(() => {});
  return window;
}
