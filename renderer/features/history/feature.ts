import { openDialog } from '../../state/dialogs.svelte';
import { editor } from '../../state/editor.svelte';
import type { Feature } from '../feature';
import HistoryDialog from './HistoryDialog.svelte';

export default {
  actions: [
    {
      id: 'history',
      title: 'History…',
      menu: 'Edit',
      section: '0 undo',
      enabled: () => !!editor.scene,
      run: () => editor.scene && openDialog(HistoryDialog, { ref: editor.scene.ref }),
    },
  ],
} satisfies Feature;
