import { Menu, type MenuItemConstructorOptions } from 'electron';
import type { MenuEntry } from '#shared/service/desktop';

type Item = MenuItemConstructorOptions;

const onMac = process.platform === 'darwin';

/** What only the system can do, at the end of these menus. On macOS, text fields need the Edit roles. */
const SYSTEM_ITEMS: Record<string, Item[]> = {
  File: [{ role: onMac ? 'close' : 'quit' }],
  Edit: onMac ? [{ role: 'cut' }, { role: 'copy' }, { role: 'paste' }, { role: 'selectAll' }] : [],
  View: [{ role: 'togglefullscreen' }],
};

const distinct = (values: readonly string[]): string[] => [...new Set(values)];

export function buildMenu(entries: readonly MenuEntry[], run: (id: string) => void): Menu {
  const item = ({ id, title, accelerator }: MenuEntry): Item => ({
    id,
    label: title.replaceAll('&', '&&'),
    accelerator,
    registerAccelerator: false,
    // macOS fires an accelerator even so, and the page has had the key already.
    click: (_item, _window, event) => event.triggeredByAccelerator || run(id),
  });
  const menus = distinct(entries.map(({ menu }) => menu)).map((label): Item => {
    const own = entries.filter(({ menu }) => menu === label);
    const sections = distinct(own.map(({ section }) => section)).map((name) =>
      own.filter(({ section }) => section === name).map(item),
    );
    const groups = [...sections, SYSTEM_ITEMS[label] ?? []].filter((group) => group.length > 0);
    return { label, submenu: groups.flatMap((group): Item[] => [{ type: 'separator' }, ...group]).slice(1) };
  });
  return Menu.buildFromTemplate(onMac ? [{ role: 'appMenu' }, ...menus] : menus);
}
