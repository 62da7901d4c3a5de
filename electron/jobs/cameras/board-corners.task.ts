import type { Board } from '#shared/charuco/board';
import { detectBoard } from '#shared/charuco/detect';
import { toGrey } from '#shared/charuco/grey';
import { loadOpenCv } from '#shared/solve/opencv';
import { readColourImage } from '../../images/read';
import { defineTask } from '../task';

export default defineTask('board-corners', async ({ board, photo }: { board: Board; photo: string }) =>
  detectBoard(await loadOpenCv(), toGrey(await readColourImage(photo)), board),
);
