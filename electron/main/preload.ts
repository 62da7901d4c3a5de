import { contextBridge, ipcRenderer, webUtils } from 'electron';
import type { Desktop } from '#shared/service/desktop';

const desktop: Desktop<File> = {
  pick: (options) => ipcRenderer.invoke('pick', options),
  pickTarget: (options) => ipcRenderer.invoke('pickTarget', options),
  // Only a file that the user really dropped has a path, so the page cannot grant itself one.
  pathsOf: (files) =>
    ipcRenderer.invoke('dropped', Array.from(files, (file) => webUtils.getPathForFile(file)).filter(Boolean)),
  setMenu: (entries) => void ipcRenderer.invoke('setMenu', entries),
  onMenu: (run) => void ipcRenderer.on('menu', (_, id: string) => run(id)),
};

contextBridge.exposeInMainWorld('desktop', desktop);
