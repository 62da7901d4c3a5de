import { resolve } from 'node:path';
import { InputError, messageOf } from '#shared/errors';
import type { DatasetSummary, Session } from '#shared/service/api';
import { NoDatasetError } from '../dataset/layout';
import type { OpenDataset } from '../dataset/open';
import { assertGranted, type Access, type Grant } from './grants';
import { addRecent, demoFolder, KEPT_RECENT, readRecent } from './home';
import { openForLabelling } from './labelling';
import { Uploads } from './uploads';

export interface WorkspaceOptions {
  /** What to open at the start. */
  readonly path?: string;
  readonly demo?: boolean;
  readonly cam?: string;
  /** Whether the user's earlier datasets are on offer. Otherwise only those opened since the start are. */
  readonly remembers: boolean;
}

/** The open dataset, and what else the user has given the page access to. */
export class Workspace {
  readonly uploads = new Uploads();
  private readonly granted = new Map<string, Grant>();
  private readonly started: Promise<unknown>;
  private readonly closing = new Set<Promise<void>>();
  private current?: OpenDataset;
  private recent: readonly string[] = [];
  private problem?: unknown;
  private announcements: string[] = [];

  constructor(private readonly options: WorkspaceOptions) {
    this.started = this.start().catch((error) => (this.problem = error));
  }

  private async start(): Promise<void> {
    const { path, demo, cam, remembers } = this.options;
    if (remembers) this.recent = await readRecent();
    if (path) {
      this.grant(resolve(path), 'source');
      await this.show(resolve(path), cam);
    } else if (demo) await this.openDemo();
  }

  get grants(): Grant[] {
    return [...this.granted.values()];
  }

  grant(path: string, access: Access): void {
    this.granted.set(`${access} ${path}`, { path, access });
  }

  /** For the page to show when it next starts. */
  announce(message: string): void {
    this.announcements.push(message);
  }

  async session(): Promise<Session> {
    await this.started;
    const summary = this.current?.summary;
    const dataset = summary && { ...summary, warnings: [...summary.warnings, ...this.announcements.splice(0)] };
    const { path } = this.options;
    const problemPath = this.problem instanceof NoDatasetError && path ? resolve(path) : undefined;
    return { dataset, problem: this.problem ? messageOf(this.problem) : undefined, problemPath, recent: this.recent };
  }

  async dataset(): Promise<OpenDataset> {
    await this.started;
    if (!this.current) throw new InputError('No dataset is open');
    return this.current;
  }

  async open(path: string): Promise<DatasetSummary> {
    await this.started;
    if (!this.recent.includes(path)) assertGranted(this.grants, path, 'source');
    if (!this.uploads.holds(path)) return this.show(path);
    await openForLabelling(path);
    throw new InputError(
      'A browser can only hand over a copy of a folder, and labels made there would be lost. Start PosePin on the dataset itself: posepin serve PATH',
    );
  }

  async openDemo(): Promise<DatasetSummary> {
    return this.show(await demoFolder());
  }

  async reload(): Promise<DatasetSummary> {
    const dataset = await this.dataset();
    await dataset.reload();
    return dataset.summary;
  }

  private async show(path: string, cam?: string): Promise<DatasetSummary> {
    const dataset = await openForLabelling(path, cam);
    this.leave();
    this.current = dataset;
    this.grant(dataset.summary.root, 'target');
    this.recent = [...new Set([path, ...this.recent])].slice(0, KEPT_RECENT);
    // Neither is a reason not to open: the page asks for the scene next, and is told then what is wrong with it.
    if (this.options.remembers) this.track(addRecent(path).catch(() => {}));
    if (dataset.summary.first) dataset.scene(dataset.summary.first).catch(() => {});
    return dataset.summary;
  }

  private track(work: Promise<void>): void {
    this.closing.add(work);
    work.then(
      () => this.closing.delete(work),
      () => {},
    );
  }

  /** Folding goes on in the background. */
  leave(): void {
    if (this.current) this.track(this.current.close());
    this.current = this.problem = undefined;
  }

  /** Throws if edits are still only in a journal. */
  async close(): Promise<void> {
    await this.started;
    this.leave();
    await this.uploads.close();
    for (const outcome of await Promise.allSettled(this.closing))
      if (outcome.status === 'rejected') throw outcome.reason;
  }
}
