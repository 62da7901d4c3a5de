/** Loose files, as people have them before there is a dataset. */
import { toCameraMatrix } from '#shared/camera/camera';
import { pointAt } from '#shared/geometry/vector';

export function stlOf({ positions, indices }) {
  const corner = (i) => `vertex ${pointAt(positions, indices[i]).join(' ')}`;
  const facet = (_, i) =>
    `facet normal 0 0 0\nouter loop\n${[0, 1, 2].map((k) => corner(3 * i + k)).join('\n')}\nendloop\nendfacet`;
  return `solid part\n${Array.from({ length: indices.length / 3 }, facet).join('\n')}\nendsolid part\n`;
}

/** A ROS camera_info file. With `rectified`, it has a second matrix. */
export function rosCalibration({ width, height }, camera, rectified = camera) {
  const matrix = (name, rows, data) => `${name}:\n  rows: ${rows}\n  cols: ${data.length / rows}\n  data: [${data}]`;
  const { fx, fy, cx, cy } = rectified;
  return [
    `image_width: ${width}\nimage_height: ${height}\ncamera_name: bench\ndistortion_model: plumb_bob`,
    matrix('camera_matrix', 3, toCameraMatrix(camera)),
    matrix('distortion_coefficients', 1, camera.distortion.length > 0 ? camera.distortion : [0, 0, 0, 0, 0]),
    matrix('rectification_matrix', 3, [1, 0, 0, 0, 1, 0, 0, 0, 1]),
    matrix('projection_matrix', 3, [fx, 0, cx, 0, 0, fy, cy, 0, 0, 0, 1, 0]),
  ].join('\n');
}
