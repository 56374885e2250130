// Where an arrow key leads from a node.
import type { MapPlace } from '../../server/src/protocol';

export interface Spot extends MapPlace {
  readonly element: SVGGElement;
}

type Axis = 'x' | 'y';

const DIRECTIONS = new Map<string, readonly [along: Axis, across: Axis, sign: number]>([
  ['ArrowLeft', ['x', 'y', -1]],
  ['ArrowRight', ['x', 'y', 1]],
  ['ArrowUp', ['y', 'x', -1]],
  ['ArrowDown', ['y', 'x', 1]],
]);

function centreOf({ element }: Spot): Record<Axis, number> {
  const { x, y, width, height } = element.getBoundingClientRect();
  return { x: x + width / 2, y: y + height / 2 };
}

/** Left and right follow an arrow where there is one; else, as for up and down, the nearest node in that direction. */
function neighbour(
  from: Spot,
  spots: readonly Spot[],
  [along, across, sign]: readonly [Axis, Axis, number],
): Spot | undefined {
  const origin = centreOf(from);
  const ahead = spots.flatMap((spot) => {
    const centre = centreOf(spot);
    const advance = sign * (centre[along] - origin[along]);
    const isLinked = along === 'x' && (from.uses.includes(spot.id) || spot.uses.includes(from.id));
    return advance > 4 ? { spot, isLinked, distance: advance + 4 * Math.abs(centre[across] - origin[across]) } : [];
  });
  return ahead.sort((a, b) => Number(b.isLinked) - Number(a.isLinked) || a.distance - b.distance)[0]?.spot;
}

export function inReadingOrder(spots: readonly Spot[]): Spot[] {
  const placed = spots.map((spot) => ({ spot, box: spot.element.getBoundingClientRect() }));
  return placed.sort(({ box: a }, { box: b }) => Math.round((a.y - b.y) / 8) || a.x - b.x).map(({ spot }) => spot);
}

/** `spots` are in reading order. Undefined if the key is not one that moves. */
export function move(key: string, from: Spot, spots: readonly Spot[]): Spot | undefined {
  const direction = DIRECTIONS.get(key);
  if (direction) return neighbour(from, spots, direction) ?? from;
  if (key === 'Home' || key === 'End') return spots.at(key === 'Home' ? 0 : -1);
  if (key.toLowerCase() !== 'n') return undefined;
  const next = spots.indexOf(from) + 1;
  return (
    [...spots.slice(next), ...spots.slice(0, next)].find(({ element }) => element.classList.contains('trouble')) ?? from
  );
}
