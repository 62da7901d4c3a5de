import { desktop } from '../service/files';
import { dialogs } from '../state/dialogs.svelte';
import { actionById, allActions, performOnce } from './registry';

export function connectNativeMenu(): void {
  desktop?.setMenu(
    allActions().map(({ id, menu, section, title, keys }) => ({
      id,
      menu,
      section,
      title,
      accelerator: keys?.[0].replace('Mod', 'CmdOrCtrl').replace('Arrow', ''),
    })),
  );
  desktop?.onMenu((id) => !dialogs.current && void performOnce(actionById(id)));
}
