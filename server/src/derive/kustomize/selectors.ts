// Which resources the `target` of a patch, or the `select` of a replacement, means.
import { satisfies, type Requirement } from '../../model/selector';
import type { Node } from '../../syntax/nodes';
import { idOf, type Resource, type ResourceId } from './resources';
import { entriesAt, textAt } from './trees';

export const ID_PARTS = ['group', 'version', 'kind', 'name', 'namespace'] as const;

const MAX_PATTERN_LENGTH = 500;
// Go matches these in linear time. JavaScript may never finish.
const REPEATED_REPETITION = /(?:[*+}]\??\)+|\|[^()]*\))[*+{]|(?:[*+][^*+]*){8}/;

/** Undefined for a pattern that cannot be matched here as Go would. */
export function patternOf(text: string, isWhole = true): ((value: string) => boolean) | undefined {
  if (text === '') return () => true;
  if (/^[\w-]+$/.test(text)) return (value) => (isWhole ? value === text : value.includes(text));
  if (text.length > MAX_PATTERN_LENGTH || REPEATED_REPETITION.test(text) || /\[:|\\[pPAzQ]/.test(text))
    return undefined;
  try {
    const body = text.replace(/^\(\?i\)/, '');
    const pattern = new RegExp(isWhole ? `^(?:${body})$` : body, body === text ? '' : 'i');
    return (value) => pattern.test(value);
  } catch {
    return undefined;
  }
}

function requirementOf(text: string): Requirement | undefined {
  const [, not, key, sign, value = '', word, list = ''] =
    /^(!)?\s*([\w./-]+)\s*(?:(!=|==?)\s*([\w.-]*)|\s(in|notin)\s*\((.*)\))?$/.exec(text.trim()) ?? [];
  if (key === undefined) return undefined;
  if (sign) return { key, operator: sign === '!=' ? 'NotIn' : 'In', values: [value] };
  if (word) return { key, operator: word === 'in' ? 'In' : 'NotIn', values: list.split(',').map((one) => one.trim()) };
  return { key, operator: not ? 'DoesNotExist' : 'Exists', values: [] };
}

function metadataTest(selector: string, field: string): ((node: Node) => boolean) | undefined {
  if (selector.trim() === '') return () => true;
  const requirements = selector.split(/,(?![^()]*\))/).map(requirementOf);
  if (!requirements.every((requirement) => requirement !== undefined)) return undefined;
  return (node) => {
    const pairs = new Map(entriesAt(node, 'metadata', field).map(({ key, value }) => [key, textAt(value)]));
    return requirements.every((requirement) => satisfies(pairs, requirement));
  };
}

export interface Selector {
  readonly matchesPart: (part: keyof ResourceId, id: ResourceId) => boolean;
  readonly matchesMetadata: (node: Node) => boolean;
}

// How kustomize spells the namespace of a kind that has none. Only a pattern such as `.*` matches it.
const NO_NAMESPACE = '_non_namespaceable_';

/** Undefined if a part of it cannot be read. */
export function selectorOf(target: Node | undefined): Selector | undefined {
  const patterns = new Map(ID_PARTS.map((part) => [part, patternOf(textAt(target, part))]));
  const labels = metadataTest(textAt(target, 'labelSelector'), 'labels');
  const annotations = metadataTest(textAt(target, 'annotationSelector'), 'annotations');
  if (!labels || !annotations || [...patterns.values()].includes(undefined)) return undefined;
  return {
    matchesPart: (part, id) => patterns.get(part)?.(id[part] || (part === 'namespace' ? NO_NAMESPACE : '')) === true,
    matchesMetadata: (node) => labels(node) && annotations(node),
  };
}

/** A resource's first name and namespace count too. */
function meetsPart(selector: Selector, resource: Resource, part: keyof ResourceId): boolean {
  if (selector.matchesPart(part, idOf(resource.node))) return true;
  const [first] = resource.earlierIds ?? [];
  return first !== undefined && (part === 'name' || part === 'namespace') && selector.matchesPart(part, first);
}

/** The parts of a patch's target that a resource does not meet. */
export function mismatches(selector: Selector, resource: Resource): string[] {
  const parts = ID_PARTS.filter((part) => !meetsPart(selector, resource, part));
  return selector.matchesMetadata(resource.node) ? parts : [...parts, 'selector'];
}

/** Whether a patch's target means a resource. The name goes first, since it rules out nearly all. */
export const selects = (selector: Selector, resource: Resource): boolean =>
  meetsPart(selector, resource, 'name') && mismatches(selector, resource).length === 0;
