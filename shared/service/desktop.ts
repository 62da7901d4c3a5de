export interface PickOptions {
  readonly title: string;
  readonly kind: 'file' | 'files' | 'folder';
  /** Without the dot. */
  readonly extensions?: readonly string[];
}

export interface MenuEntry {
  readonly id: string;
  /** The top-level menu, such as `File`. Entries of different sections have a line between them. */
  readonly menu: string;
  readonly section: string;
  readonly title: string;
  /** In Electron's notation. Only shown: the page handles its own keys. */
  readonly accelerator?: string;
}

/** What the preload script offers as `window.desktop`; absent in a browser. The service accepts the paths that it returns. */
export interface Desktop<DroppedFile> {
  /** Empty if the user cancels. */
  pick(options: PickOptions): Promise<string[]>;
  pickTarget(options: { title: string; name: string }): Promise<string | undefined>;
  pathsOf(files: DroppedFile[]): Promise<string[]>;
  setMenu(entries: readonly MenuEntry[]): void;
  onMenu(run: (id: string) => void): void;
}
