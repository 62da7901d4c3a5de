import { cuboidMesh } from '#shared/mesh/cuboid';

/** A closed box with outward faces. */
export const boxMesh = (size, centre = [0, 0, 0]) =>
  cuboidMesh({ min: centre.map((value, axis) => value - size[axis] / 2), size });
