import { distance, add, normalise, perpendicular, scale, subtract, type Vec3 } from '../geometry/vector';
import type { Pin, PinTrack } from './label';

function mapTrack(track: PinTrack, move: (point: Vec3) => Vec3): PinTrack {
  if (track.kind === 'outline') return track;
  if (track.kind === 'edge') return { kind: 'edge', from: move(track.from), to: move(track.to) };
  const centre = move(track.centre);
  return {
    kind: 'rim',
    centre,
    axis: normalise(subtract(move(add(track.centre, track.axis)), centre)),
    radius: distance(centre, move(add(track.centre, scale(perpendicular(track.axis), track.radius)))),
  };
}

/** The same pins after the model's points have moved. */
export const mapPins = (pins: readonly Pin[], move: (point: Vec3) => Vec3): Pin[] =>
  pins.map((pin) => ({ ...pin, model: move(pin.model), ...(pin.track && { track: mapTrack(pin.track, move) }) }));
