import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { stat } from 'node:fs/promises';
import { resolve } from 'node:path';
import { createInterface } from 'node:readline';
import { buffer } from 'node:stream/consumers';
import { InputError } from '#shared/errors';
import { codeOf } from '../files/errors';

export const isVideoName = (name: string): boolean => /\.(mp4|m4v|mov|mkv|webm|avi|mts|m2ts|mpe?g|wmv)$/i.test(name);

/** No playlists: they would make ffmpeg open other files or the network. */
const CONTAINERS = 'mov,matroska,avi,mpegts,mpeg,asf,flv,ogg,h264,hevc,mjpeg,yuv4mpegpipe';
/** JPEG's own colour matrix, and no rotation left for a reader to apply again. */
const TO_JPEG =
  'scale=out_color_matrix=bt601:flags=bicubic+accurate_rnd+full_chroma_int,format=yuvj444p,sidedata=delete';
const BEST_JPEG = ['-c:v', 'mjpeg', '-qmin', '1', '-q:v', '1'];
const ORIENTATION_OF_QUARTERS = [1, 8, 3, 6];

interface Run {
  readonly signal: AbortSignal;
  readonly upright: boolean;
  readonly output: readonly string[];
  readonly folder?: string;
  onLine(line: string): void;
}

/** Gives ffmpeg's standard output, once it has ended: after a cancel too, so that nothing writes behind a clean-up. */
async function ffmpeg(path: string, { signal, upright, output, folder, onLine }: Run): Promise<Buffer> {
  if (!(await stat(path)).isFile()) throw new InputError(`${path}: it is not a file`);
  signal.throwIfAborted();
  const guards = ['-protocol_whitelist', 'file', '-format_whitelist', CONTAINERS];
  const input = [...guards, ...(upright ? [] : ['-noautorotate']), '-i', `file:${resolve(path)}`, '-map', '0:V:0'];
  const child = spawn(
    'ffmpeg',
    ['-nostdin', '-hide_banner', '-nostats', '-loglevel', 'level+info', ...input, ...output],
    {
      cwd: folder,
      stdio: ['ignore', 'pipe', 'pipe'],
      windowsHide: true,
    },
  );
  const stop = () => child.kill('SIGKILL');
  signal.addEventListener('abort', stop);
  let complaint: string | undefined;
  createInterface(child.stderr).on('line', (line) => {
    complaint ??= /\[(?:error|fatal)\] (.*)/.exec(line)?.[1];
    onLine(line);
  });
  try {
    const [[status], bytes] = await Promise.all([once(child, 'close'), buffer(child.stdout)]);
    if (status !== 0)
      throw new InputError(`${path}: ffmpeg cannot read it as a video (${complaint ?? 'it was stopped'})`);
    return bytes;
  } catch (error) {
    if (codeOf(error) !== 'ENOENT') throw error;
    throw new InputError(`${path}: reading a video needs ffmpeg, and there is none on PATH`);
  } finally {
    signal.removeEventListener('abort', stop);
  }
}

export interface VideoProbe {
  /** The first frame's stored pixels, as a JPEG. */
  readonly firstFrame: Uint8Array;
  /** The video's rotation, as EXIF would number it. */
  readonly orientation: number;
  readonly frames?: number;
}

export async function probeVideo(path: string, signal: AbortSignal): Promise<VideoProbe> {
  let report = '';
  const output = ['-frames:v', '1', '-vf', TO_JPEG, ...BEST_JPEG, '-f', 'image2pipe', 'pipe:1'];
  const firstFrame = await ffmpeg(path, { signal, upright: false, output, onLine: (line) => (report += `${line}\n`) });
  if (firstFrame.length === 0) throw new InputError(`${path}: the video has no frames`);
  const [hours, minutes, seconds] = /Duration: (\d+):(\d+):([\d.]+)/.exec(report)?.slice(1).map(Number) ?? [];
  const rate = Number(/([\d.]+) fps/.exec(report)?.[1]);
  const degrees = Number(/rotation of (-?[\d.]+) degrees/.exec(report)?.[1] ?? 0);
  return {
    firstFrame,
    orientation: ORIENTATION_OF_QUARTERS[Math.round(degrees / 90) & 3],
    frames: Math.round((3600 * hours + 60 * minutes + seconds) * rate) || undefined,
  };
}

export interface Extraction extends Pick<Run, 'signal' | 'upright'> {
  readonly every: number;
  readonly folder: string;
  readonly firstId: number;
  onFrame(count: number): void;
}

/** Writes every n-th frame as NNNNNN.jpg, and gives each one's time in microseconds. */
export async function extractFrames(path: string, { every, firstId, onFrame, ...run }: Extraction): Promise<number[]> {
  const timesUs: number[] = [];
  // One frame a second goes in and out, so a varying rate neither doubles nor drops any.
  const filters = `select=not(mod(n\\,${every})),settb=1/1000000,showinfo=checksum=0,setpts=N/TB,${TO_JPEG}`;
  const output = ['-vf', filters, '-r', '1', ...BEST_JPEG, '-start_number', String(firstId), '%06d.jpg'];
  const onLine = (line: string) => {
    const time = /showinfo.* n: *\d+ pts: *(\S+)/.exec(line)?.[1];
    if (time) onFrame(timesUs.push(Number(time)));
  };
  await ffmpeg(path, { ...run, output, onLine });
  return timesUs;
}
