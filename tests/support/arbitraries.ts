import fc from 'fast-check';
import { pinhole, withDistortion } from '#shared/camera/camera';
import { fromRotationVector } from '#shared/geometry/rotation';

/** Evenly spread, where `fc.double` would crowd around zero. */
export const between = (low, high) => fc.integer({ min: 0, max: 1e6 }).map((i) => low + ((high - low) * i) / 1e6);
export const vectors = (reach) => fc.tuple(between(-reach, reach), between(-reach, reach), between(-reach, reach));
export const rotations = vectors(Math.PI).map(fromRotationVector);
export const poses = fc.record({ R: rotations, t: vectors(500) });
export const posesInView = fc.record({
  R: rotations,
  t: fc.tuple(between(-100, 100), between(-100, 100), between(400, 1200)),
});

export const pinholes = fc
  .tuple(between(500, 1500), between(0.95, 1.05), between(280, 360), between(200, 280))
  .map(([f, aspect, cx, cy]) => pinhole(f, f * aspect, cx, cy));

export const cameras = fc
  .tuple(
    pinholes,
    fc.constantFrom(['opencv', 0], ['opencv', 5], ['opencv', 8], ['opencv', 12], ['fisheye', 4]),
    fc.array(between(-1, 1), { minLength: 12, maxLength: 12 }),
  )
  .map(([camera, [lens, count], k]) => {
    const sizes = [0.15, 0.05, 0.004, 0.004, 0.02, 0.05, 0.02, 0.01, 0.002, 0.002, 0.002, 0.002];
    return withDistortion(
      camera,
      lens,
      sizes.slice(0, count).map((size, i) => size * k[i]),
    );
  });

/** The largest difference between two lists of numbers. */
export const gap = (a, b) => Math.max(...Array.from(a, (value, i) => Math.abs(value - b[i])));
