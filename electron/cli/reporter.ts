import type { Progress } from '#shared/service/job';

const BAR_WIDTH = 20;

/** Names from a dataset must not steer the terminal. */
export const printable = (text: string): string => text.replace(/[^\P{Cc}\n\r\t]/gu, '?');

/** One line that redraws itself in a terminal; in a log, a new line every few seconds. */
export class Reporter {
  private shownAt = performance.now();
  private drawn = false;

  constructor(private readonly stream: NodeJS.WriteStream) {}

  progress({ done, total, text }: Progress): void {
    const { isTTY, columns } = this.stream;
    if (performance.now() - this.shownAt < (isTTY ? 100 : 5000)) return;
    this.shownAt = performance.now();
    const share = total > 0 ? Math.min(1, done / total) : 0;
    const line = `${Math.floor(100 * share)}% ${printable(text)}`;
    const bar = '█'.repeat(Math.round(share * BAR_WIDTH)).padEnd(BAR_WIDTH, '░');
    this.stream.write(isTTY ? `\r${`${bar} ${line}`.slice(0, (columns || 80) - 1)}\x1b[K` : `${line}\n`);
    this.drawn = isTTY;
  }

  note(message: string): void {
    this.clear();
    this.stream.write(`${printable(message)}\n`);
  }

  clear(): void {
    if (this.drawn) this.stream.write('\r\x1b[K');
    this.drawn = false;
  }
}
