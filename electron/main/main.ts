import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { app, dialog, Menu, protocol } from 'electron';
import { messageOf } from '#shared/errors';
import { userFolder } from '../service/home';
import { createService } from '../service/service';
import { connectDesktop } from './desktop';
import { isOwnAddress, lockDown, SCHEME } from './guards';
import { openWindow } from './window';

const positionals = process.argv.slice(1).filter((arg) => !arg.startsWith('-'));

app.setPath('userData', join(userFolder(), 'window'));
// Only our own shaders ever run, so software WebGL is safe to allow.
app.commandLine.appendSwitch('enable-unsafe-swiftshader');
if (process.platform === 'linux' && !['/dev/dri', '/dev/nvidiactl', '/dev/dxg'].some((device) => existsSync(device))) {
  app.commandLine.appendSwitch('use-angle', 'swiftshader');
  // Compositing through an emulated GPU costs three to five times as much as doing it on the CPU directly.
  app.commandLine.appendSwitch('disable-gpu-compositing');
}
protocol.registerSchemesAsPrivileged([
  {
    scheme: SCHEME,
    privileges: { standard: true, secure: true, supportFetchAPI: true, stream: true, codeCache: true },
  },
]);
Menu.setApplicationMenu(null);
lockDown();

// The dataset opens while Chromium starts.
const service = createService({
  // Unpackaged, the first is the app itself.
  path: positionals.at(process.defaultApp ? 1 : 0),
  demo: app.commandLine.hasSwitch('demo'),
  cam: process.argv.find((arg) => arg.startsWith('--cam='))?.slice('--cam='.length),
  remembers: true,
});

void app.whenReady().then(() => {
  protocol.handle(SCHEME, (request) =>
    isOwnAddress(request.url) ? service.fetch(request) : new Response(null, { status: 404 }),
  );
  connectDesktop(openWindow(service.workspace), service.workspace);
});

app.on('window-all-closed', () => app.quit());
app.once('will-quit', (event) => {
  event.preventDefault();
  void service
    .close()
    .catch((error) => dialog.showErrorBox('Some labels are not in scene_gt.json yet', messageOf(error)))
    .then(() => app.exit());
});
