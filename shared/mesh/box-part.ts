import { symmetriesOfCodes } from '../geometry/symmetry-codes';
import { norm, scale, type Vec3 } from '../geometry/vector';
import type { BoxInfo, Part } from './mesh';

/** An object that is only a box: centred on its origin, with x to its right, y to its top and z to its back. */
export const boxPart = (objId: number, name: string, size: Vec3, box: BoxInfo): Part => ({
  objId,
  name,
  diameter: norm(size),
  bounds: { min: scale(size, -0.5), size },
  symmetries: symmetriesOfCodes(box.symmetryCodes),
  box,
});
