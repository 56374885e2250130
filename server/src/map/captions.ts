// The words on a node. Colour is never the only sign of its state.
import { KIND_INFO } from '../catalog/kinds';
import { STAND_IN_KIND } from '../derive/declarations/declaration';
import { shortened } from '../text/strings';
import { capitalised } from '../text/wording';
import { briefOf } from '../workspace/summary';
import { isShared, type Edge, type GraphNode } from './graph';
import { wrapped, type Font } from './wrap';

export interface Caption {
  /** `use` names a class, a driver or a node in place of an arrow, or says what an arrow means. */
  readonly role: 'name' | 'detail' | 'use' | 'note';
  readonly text: string;
}

export const FONTS: Readonly<Record<Caption['role'], Font>> = {
  name: { size: 13, isBold: true },
  detail: { size: 12 },
  use: { size: 12 },
  note: { size: 12 },
};
/** The room that the icon takes from the name. */
export const ICON_WIDTH = 21;

const MARKS = new Map([
  ['trouble', '⚠ '],
  ['waiting', '… '],
]);
/** The start of a hash or a UUID tells it from others. */
const GENERATED = /(-[\da-f]{8})[\da-f-]{20,}$/;
const MAX_NAME = 253;
const MAX_REASON = 1000;
const MAX_USES = 6;

const nounOf = (kind: string): string => KIND_INFO.get(kind)?.noun ?? kind;

function kindOf({ kind, object }: GraphNode): string {
  if (object?.owner) return 'Claim template';
  if (kind === STAND_IN_KIND && object?.declaredBy) return 'Pods';
  // A CSINode's noun would make it look like a Node.
  if (KIND_INFO.get(kind)?.role !== 'storage' || kind === 'CSINode') return kind;
  return capitalised(nounOf(kind));
}

function useOf({ to, label }: Edge): string[] {
  if (!isShared(to)) return label ? [`${label} ${to.name}`] : [];
  const trouble = to.health === 'trouble' ? ' (in trouble)' : '';
  const remark = to.health === 'missing' ? ` (${to.note})` : trouble;
  return [`${label ? `${label} ` : ''}${nounOf(to.kind)} ${to.name}${remark}`];
}

export function originOf({ build, isDeployed }: GraphNode): string {
  return [build && `built by ${build}`, !isDeployed && 'not deployed'].filter(Boolean).join(', ');
}

/** `users` counts the nodes that name a shared one. */
export function captionsOf(node: GraphNode, width: number, users = 0): Caption[] {
  const { name, object, health, note, reason = note, edges } = node;
  const lines = (role: Caption['role'], text: string, length: number): Caption[] =>
    wrapped(shortened(text, length), FONTS[role], role === 'name' ? width - ICON_WIDTH : width).map((line) => ({
      role,
      text: line,
    }));
  // An arrow leads from a class to its driver.
  const drivers = isShared(node) ? edges.map(({ to }) => to.name) : [];
  const facts = (object ? briefOf(object).split(' · ') : []).filter((fact) => fact && !drivers.includes(fact));
  const usage = users > 0 ? [`used by ${users.toLocaleString('en')} on this map`] : [];
  const uses = isShared(node) ? usage : edges.flatMap(useOf);
  const named = uses.length > MAX_USES ? [...uses.slice(0, MAX_USES), `and ${uses.length - MAX_USES} more`] : uses;
  return [
    ...lines('name', name.replace(GENERATED, '$1…'), MAX_NAME),
    ...lines('detail', [kindOf(node), ...facts].join(' · '), MAX_NAME),
    ...lines('detail', originOf(node), MAX_NAME),
    ...named.flatMap((use) => lines('use', use, MAX_NAME)),
    ...lines('note', reason && `${MARKS.get(health) ?? ''}${reason}`, MAX_REASON),
  ];
}

/** The whole of it, for a tooltip and for screen readers. */
export function descriptionOf(node: GraphNode): string {
  const { kind, name, namespace, object, note, reason, edges } = node;
  const what = `${kind} ${namespace ? `${namespace}/` : ''}${name}`;
  const parts = [
    what,
    object && briefOf(object),
    originOf(node),
    ...edges.flatMap(useOf).slice(0, MAX_USES),
    note,
    reason,
  ];
  return shortened(parts.filter(Boolean).join('. '), 2 * MAX_REASON);
}
