/** One frame's files, into a capture. */
import { constants, copyFileSync, writeFileSync } from 'node:fs';
import { sameCamera, type Camera } from '#shared/camera/camera';
import { undistortionMap } from '#shared/camera/undistort';
import { writeNddsFrame, type ExportedObject } from '#shared/formats/ndds/frame';
import { paintSegments } from '#shared/formats/ndds/segmentation';
import type { Pose } from '#shared/geometry/pose';
import type { DepthImage, ImageSize } from '#shared/image/image';
import { remapNearest, remapSmoothly } from '#shared/image/remap';
import { extentOf } from '#shared/masks/mask';
import { drawSilhouettes, masksByDepth, masksByMeshes } from '#shared/masks/visibility';
import { toEightBit } from '../../images/raw';
import { readImageHeader, readRawImage } from '../../images/read';
import { encodeDepthPng, encodePng } from '../../images/write';
import { DEFAULT_DELTA } from '../convert/delta';
import { decodeDepth, readBytes, type DepthFile, type MaskOrder } from '../masks/draw';
import { loadMesh } from '../masks/meshes';
import { defineTask } from '../task';

export interface FrameExport {
  readonly order: MaskOrder;
  /** Also where it cannot tell what is hidden, as among lengths of an unknown unit. */
  readonly depth?: DepthFile;
  /** The frame's files are this and an ending. */
  readonly stem: string;
  readonly size: ImageSize;
  readonly pinhole: Camera;
  /** In centimetres, as the objects are. */
  readonly worldToCamera?: Pose;
  readonly objects: readonly (Omit<ExportedObject, 'outline'> & { classId: number; instanceId: number })[];
}

/** The coarsest of NDDS's scales that loses nothing, or the finest that holds the range. */
function depthFormat(depthScale: number): { ending: string; mm: number } {
  if (depthScale <= 0.1) return { ending: '.depth.png', mm: 0.1 };
  return depthScale < 10 ? { ending: '.depth.mm.16.png', mm: 1 } : { ending: '.depth.cm.16.png', mm: 10 };
}

async function writePhoto(photo: string, stem: string, map?: Float32Array): Promise<void> {
  const { format, bits, orientation } = readImageHeader(photo);
  if (!map && format !== 'tiff' && bits <= 8 && orientation === 1) {
    return copyFileSync(photo, stem + (format === 'png' ? '.png' : '.jpg'), constants.COPYFILE_FICLONE);
  }
  const image = toEightBit(await readRawImage(photo));
  writeFileSync(`${stem}.png`, encodePng(map ? { ...image, data: remapSmoothly(image.data, image, map) } : image));
}

async function writeDepth(file: DepthFile, stem: string, size: ImageSize, map?: Float32Array): Promise<DepthImage> {
  const bytes = await readBytes(file.path);
  const measured = await decodeDepth(file, bytes, size);
  const depth = map ? { ...size, mm: remapNearest(measured.mm, size, map) } : measured;
  const { ending, mm } = depthFormat(file.scale);
  const { format, bits } = readImageHeader(file.path);
  const asItIs = !map && mm === file.scale && format === 'png' && bits === 16;
  writeFileSync(stem + ending, asItIs ? bytes : encodeDepthPng(depth, mm));
  return depth;
}

export default defineTask(
  'ndds-frame',
  async ({ order, stem, size, pinhole, worldToCamera, objects, ...given }: FrameExport) => {
    const map = sameCamera(order.camera, pinhole) ? undefined : undistortionMap(order.camera, pinhole, size);
    await writePhoto(order.photo, stem, map);
    const depth = given.depth && (await writeDepth(given.depth, stem, size, map));

    const meshes = await Promise.all(
      order.instances.map(async ({ mesh, pose }) => ({ ...(await loadMesh(mesh)), pose })),
    );
    const silhouettes = drawSilhouettes(meshes, pinhole, size);
    const masks = masksByMeshes(silhouettes, pinhole, size).map(({ visible }) => visible);
    // Depth knows of unlabelled things in front, and only the meshes can part instances that touch.
    const byDepth = depth && order.depth ? masksByDepth(silhouettes, pinhole, depth, DEFAULT_DELTA) : [];
    byDepth.forEach(({ visible: { pixels } }, i) => {
      const shown = masks[i].pixels;
      for (let at = 0; at < shown.length; at++) shown[at] &= pixels[at];
    });
    const { classes, instances } = paintSegments(
      size,
      objects.map((object, i) => ({ ...object, mask: masks[i] })),
    );
    writeFileSync(`${stem}.cs.png`, encodePng({ ...size, data: classes }));
    writeFileSync(`${stem}.is.png`, encodePng({ ...size, data: instances }));

    const described = objects.map((object, i): ExportedObject => {
      const { x, y, width, height, count } = extentOf(silhouettes[i], silhouettes[i].z);
      const visibility = count && extentOf(masks[i], masks[i].pixels).count / count;
      return {
        ...object,
        visibility,
        outline: [
          [x - 0.5, y - 0.5],
          [x + width - 0.5, y + height - 0.5],
        ],
      };
    });
    writeFileSync(`${stem}.json`, writeNddsFrame(described, pinhole, worldToCamera));
  },
);
