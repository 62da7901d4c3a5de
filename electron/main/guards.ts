import { app, session } from 'electron';

export const SCHEME = 'posepin';
export const PAGE = `${SCHEME}://app/`;

export function isOwnAddress(address: string): boolean {
  if (!URL.canParse(address)) return false;
  const { protocol, host } = new URL(address);
  return protocol === `${SCHEME}:` && host === 'app';
}

/** Copying text out, as for a command or a matrix, is all that the page may ask for. */
const isAllowed = (permission: string): boolean => permission === 'clipboard-sanitized-write';

/** Call before the app is ready. The page then reaches its own service and nothing else. */
export function lockDown(): void {
  app.commandLine.appendSwitch('no-proxy-server');
  app.commandLine.appendSwitch('host-resolver-rules', 'MAP * ~NOTFOUND');
  app.on('web-contents-created', (_, contents) => {
    contents.on('will-frame-navigate', (event) => event.url === PAGE || event.preventDefault());
    contents.on('will-attach-webview', (event) => event.preventDefault());
    contents.setWindowOpenHandler(() => ({ action: 'deny' }));
  });
  void app.whenReady().then(() => {
    const { defaultSession } = session;
    defaultSession.setPermissionRequestHandler((_, permission, answer) => answer(isAllowed(permission)));
    defaultSession.setPermissionCheckHandler((_, permission) => isAllowed(permission));
    // The spell checker would download its dictionaries.
    defaultSession.setSpellCheckerLanguages([]);
    defaultSession.setSpellCheckerEnabled(false);
    const urls = ['http', 'https', 'ws', 'wss', 'ftp', 'file'].map((scheme) => `${scheme}://*/*`);
    defaultSession.webRequest.onBeforeRequest({ urls }, (_, answer) => answer({ cancel: true }));
  });
}
