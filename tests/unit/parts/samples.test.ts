import { readFileSync } from 'node:fs';
import { beforeEach, describe, expect, it } from 'vitest';
import { previewOf, readMeshFile } from '#electron/parts/read';
import { settlePart } from '#electron/parts/write';
import { gap } from '#tests/support/arbitraries';
import { dataPath, hasData, needsData } from '#tests/support/data';
import { areaOf } from '#tests/support/surfaces';

const expected = hasData ? JSON.parse(readFileSync(dataPath('meshes/expected.json'), 'utf8')) : {};
const sample = (name) => readMeshFile(dataPath('meshes', name));

describe('meshes as real tools write them', () => {
  beforeEach(needsData);

  it.each(Object.entries(expected))('reads %s to its size', async (name, { triangles, size }) => {
    const preview = previewOf(await sample(name));
    expect(gap(preview.size, size)).toBeLessThan(2e-5 * Math.max(...size));
    if (triangles === null) return;
    // Ear clipping drops triangles that have no area.
    expect(preview.triangles).toBeLessThanOrEqual(triangles);
    expect(preview.triangles).toBeGreaterThanOrEqual(name.endsWith('.obj') ? 0.95 * triangles : triangles);
  });

  it('covers a concave polygon once, and not its hole', async () => {
    const { mesh } = await sample('concave_polygon.obj');
    const text = readFileSync(dataPath('meshes/concave_polygon.obj'), 'utf8');
    const points = [...text.matchAll(/^v +\S+ (\S+) (\S+)/gm)].map(([, y, z]) => [+y, +z]);
    const ring = /^f (.*)/m
      .exec(text)[1]
      .trim()
      .split(/\s+/)
      .map((corner) => points[parseInt(corner) - 1]);
    const shoelace = ring.reduce((sum, [y, z], i) => sum + ring.at(i - 1)[0] * z - ring.at(i - 1)[1] * y, 0) / 2;
    expect(areaOf(mesh)).toBeCloseTo(Math.abs(shoelace), 5);
  });

  it.each(['fuze.obj', 'fuze_ascii.ply'])('finds the texture of %s, whose name has a space', async (name) => {
    const { texture, mesh, warnings } = await sample(name);
    expect(Buffer.compare(texture.bytes, readFileSync(dataPath('meshes/fuze uv.jpg')))).toBe(0);
    expect(mesh.uvs.length / 2).toBe(mesh.positions.length / 3);
    expect(warnings).toEqual([]);
  });

  it('only warns of a missing MTL file', async () => {
    expect((await sample('wallhole.obj')).warnings).toEqual([expect.stringMatching(/\.mtl.*not in the mesh's folder/)]);
  });

  it.each([
    ['cube-in.step', undefined, 1000],
    ['cube-m.step', undefined, 1000],
    ['featuretype.STEP', undefined, 127],
    ['featuretype.STEP', 'in', 127],
    ['featuretype.STEP', 'cm', 50],
    ['testplate.glb', undefined, 416.06],
    ['pins.glb', 'mm', 254],
  ])('scales %s once, with the unit %s', async (name, unit, length) => {
    expect(settlePart(await sample(name), { objId: 1, unit }).part.bounds.size[0]).toBeCloseTo(length, 2);
  });

  it('asks about a glTF file that would be 254 m wide', async () => {
    const file = await sample('pins.glb');
    expect(() => settlePart(file, { objId: 1 })).toThrow(/--model-unit[^]*254 × 254 × 25.4 mm/);
  });
});
