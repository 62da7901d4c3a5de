import type { Board } from '#shared/charuco/board';
import { detectBoard, sharpened } from '#shared/charuco/detect';
import { toGrey } from '#shared/charuco/grey';
import { loadOpenCv } from '#shared/solve/opencv';
import { toEightBit } from '../../images/raw';
import { readRawImage } from '../../images/read';
import { defineTask } from '../task';

export default defineTask('board-corners', async ({ board, photo }: { board: Board; photo: string }) => {
  const image = toGrey(toEightBit(await readRawImage(photo)));
  return sharpened(image, detectBoard(await loadOpenCv(), image, board));
});
