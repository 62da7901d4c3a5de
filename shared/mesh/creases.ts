import { dot, normalise, pointAt, subtract, type Vec3 } from '../geometry/vector';
import type { MeshEdges } from './edges';
import type { Mesh } from './mesh';

/** A crease that bends by more than about 32 degrees has a corner; a tessellated circle bends less. */
const CORNER_COSINE = 0.85;
const STRAIGHT_COSINE = 1 - 1e-6;

export interface Creases {
  /** Where three creases meet, or one bends sharply. */
  readonly corners: Vec3[];
  /** The smooth runs between them, without the points inside straight stretches. A loop ends where it starts. */
  readonly chains: Vec3[][];
}

const bendCosine = (a: Vec3, b: Vec3, c: Vec3): number => dot(normalise(subtract(b, a)), normalise(subtract(c, b)));

function withoutStraightPoints(points: readonly Vec3[]): Vec3[] {
  const kept = [points[0]];
  for (let i = 1; i < points.length; i++) {
    const last = i === points.length - 1;
    if (last || bendCosine(kept[kept.length - 1], points[i], points[i + 1]) < STRAIGHT_COSINE) kept.push(points[i]);
  }
  return kept;
}

function creaseNeighbours({ ends, sharp }: MeshEdges): Map<number, number[]> {
  const neighbours = new Map<number, number[]>();
  for (let end = 0; end < ends.length; end++) {
    if (!sharp[end >> 1]) continue;
    const list = neighbours.get(ends[end]);
    if (!list) neighbours.set(ends[end], [ends[end ^ 1]]);
    else if (!list.includes(ends[end ^ 1])) list.push(ends[end ^ 1]);
  }
  return neighbours;
}

export function traceCreases({ positions }: Mesh, edges: MeshEdges): Creases {
  const neighbours = creaseNeighbours(edges);
  const point = (vertex: number) => pointAt(positions, vertex);
  const stops = new Set<number>();
  const corners: Vec3[] = [];
  for (const [vertex, around] of neighbours) {
    if (around.length === 2 && bendCosine(point(around[0]), point(vertex), point(around[1])) >= CORNER_COSINE) continue;
    stops.add(vertex);
    // A crease that fades out ends at no point that a photo shows.
    if (around.length > 1) corners.push(point(vertex));
  }

  /** Takes the edges that it walks out of `neighbours`. */
  const walkFrom = (start: number): Vec3[] => {
    const points = [point(start)];
    let at = start;
    do {
      const next = neighbours.get(at)!.pop()!;
      const back = neighbours.get(next)!;
      back.splice(back.indexOf(at), 1);
      points.push(point(next));
      at = next;
    } while (at !== start && !stops.has(at));
    return withoutStraightPoints(points);
  };
  const chains: Vec3[][] = [];
  for (const start of [...stops, ...neighbours.keys()]) {
    while (neighbours.get(start)!.length > 0) chains.push(walkFrom(start));
  }
  return { corners, chains };
}
