// The words on a node. Colour is never the only sign of its state.
import { KIND_INFO } from '../catalog/kinds';
import { shortened } from '../text/strings';
import { briefOf } from '../workspace/summary';
import type { MapNode } from './graph';

export interface Caption {
  readonly role: 'kind' | 'name' | 'detail' | 'note';
  readonly text: string;
}

const MARKS = new Map([
  ['trouble', '⚠ '],
  ['waiting', '… '],
]);
const LINE = 26;

function kindOf({ kind, object }: MapNode): string {
  if (object?.owner) return 'Claim template';
  const info = KIND_INFO.get(kind);
  // A CSINode's noun would make it look like a Node.
  if (info?.role !== 'storage' || kind === 'CSINode') return kind;
  return info.noun.charAt(0).toUpperCase() + info.noun.slice(1);
}

/** Generated names differ at their ends, so the middle goes. */
function shortName(name: string): string {
  const letters = [...shortened(name, 300)];
  return letters.length > LINE - 2
    ? `${letters.slice(0, 13).join('')}…${letters.slice(-10).join('')}`
    : letters.join('');
}

function twoLines(text: string): string[] {
  const line = shortened(text, 200);
  const cut = line.length > LINE + 2 ? line.lastIndexOf(' ', LINE + 2) : -1;
  return (cut > 2 ? [line.slice(0, cut), line.slice(cut + 1)] : [line]).map((part) => shortened(part, LINE + 2));
}

// The arrow already shows an attachment's node, and its name would push out the cause.
const withoutNode = (note: string): string => note.replace(/^(Attach|Detach) (?:to|from) \S+ /, '$1 ');

export function captionsOf(node: MapNode): Caption[] {
  const { name, namespace, object, health, note } = node;
  const captions: Caption[] = [
    { role: 'kind', text: shortened([kindOf(node), namespace].filter(Boolean).join(' · '), LINE + 2) },
    { role: 'name', text: shortName(name) },
    {
      role: 'detail',
      text:
        object && !node.kind.endsWith('Class')
          ? shortened(briefOf(object), LINE + 2)
          : object && briefOf(object).endsWith('default')
            ? 'default'
            : '',
    },
    ...twoLines(`${MARKS.get(health) ?? ''}${withoutNode(note)}`).map((text): Caption => ({ role: 'note', text })),
  ];
  return captions.filter(({ text }) => text !== '');
}

/** The whole of it, for a tooltip and for screen readers. */
export function descriptionOf({ kind, name, namespace, object, note }: MapNode): string {
  const what = `${kind} ${namespace ? `${namespace}/` : ''}${name}`;
  return shortened([what, object && briefOf(object), note].filter(Boolean).join('. '), 900);
}
