import { createWriteStream, mkdtempSync } from 'node:fs';
import { mkdir } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { InputError } from '#shared/errors';
import { confine, isInside } from '../files/confine';
import { discard } from '../files/write';

/** Files that a browser has sent for a job to read. They last as long as the service. */
export class Uploads {
  private folder?: string;

  holds(path: string): boolean {
    return this.folder !== undefined && isInside(this.folder, path);
  }

  async save(batch: string, name: string, body: AsyncIterable<Uint8Array> | null) {
    if (!/^[\w-]{1,64}$/.test(batch)) throw new InputError('The upload has no valid batch name');
    this.folder ??= mkdtempSync(join(tmpdir(), 'posepin-uploads-'));
    const folder = join(this.folder, batch);
    const path = confine(folder, name);
    await mkdir(dirname(path), { recursive: true });
    await pipeline(body ?? [], createWriteStream(path));
    return { folder, path };
  }

  async close(): Promise<void> {
    if (this.folder) await discard(this.folder);
  }
}
