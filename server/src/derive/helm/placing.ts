// Gives each key and value of a rendered document an origin: the value that feeds it, or else the template.
import { pathBelow, type Field } from '../../model/field';
import type { Entry, MapNode, Node, ScalarNode, Span } from '../../syntax/nodes';
import { asUnknown, computedFrom } from '../kustomize/trees';
import type { Feed, ValueSteps } from './exchange';
import { placeOfKey, placeOfValue } from './templates';
import type { Unknowns } from './unknowns';

export interface Placing {
  /** The release's values, over the defaults of a chart that is in the project. */
  readonly values: Field;
  /** The release's own values, where others that cannot be read may override the chart's defaults. */
  readonly certainValues: Field | undefined;
  readonly feeds: readonly Feed[];
  readonly unknowns: Unknowns;
  /** Where the template prints the document, if it is in the project. */
  readonly template: Span | undefined;
  /** Where the chart is named. */
  readonly chart: Span;
}

export const fieldAt = (top: Field, steps: ValueSteps): Field =>
  steps.reduce<Field>((field, step) => (typeof step === 'number' ? field.item(step) : field.get(step)), top);

/** The key that is written nearest above a value that is not. */
export function nearestKey(top: Field, steps: ValueSteps): Span | undefined {
  for (let depth = steps.length; depth > 0; depth--) {
    const { entry } = fieldAt(top, steps.slice(0, depth));
    if (entry) return computedFrom(entry);
  }
  return undefined;
}

const pathOf = (steps: ValueSteps): string => steps.reduce<string>(pathBelow, '');

/** Paths such as `spec.resources.requests.storage` and `spec.volumeClaimTemplates[0].spec.accessModes[0]`. */
const SETTABLE_FIELD = /(?:requests\.storage|storageClassName|accessModes\[\d+\]|^spec\.replicas)$/;

class Placer {
  private readonly feeds = new Map<string, Feed>();
  /** The feeds of each map's own keys, whether or not Helm printed them. */
  private readonly feedsByParent = new Map<string, Feed[]>();

  constructor(private readonly placing: Placing) {
    for (const feed of placing.feeds) {
      const path = pathOf(feed.field);
      const parent = pathOf(feed.field.slice(0, -1));
      // Of two values for one field, the one that was edited since Helm ran is the one that counts now.
      if (!this.feeds.has(path) || this.editedValue(feed)) this.feeds.set(path, feed);
      this.feedsByParent.set(parent, [...(this.feedsByParent.get(parent) ?? []), feed]);
    }
  }

  /** A value that was edited since Helm ran shows at once, in the field that it fed. */
  private editedValue({ value, was, isWhole, field }: Feed): ScalarNode | undefined {
    const written = fieldAt(this.placing.values, value);
    const { node, alias } = written;
    if (!isWhole || node?.type !== 'scalar' || node.value === was || written.empty) return undefined;
    // Charts take `-` for the empty class.
    return node.value === '-' && field.at(-1) === 'storageClassName'
      ? { ...node, value: '', alias }
      : { ...node, alias };
  }

  private scalar(node: ScalarNode, path: string, at: Span): ScalarNode {
    const { values, certainValues, unknowns, template } = this.placing;
    const feed = this.feeds.get(path);
    const written = feed && fieldAt(values, feed.value);
    let placed: ScalarNode = { ...unknowns.restore(node), ...at };
    if (feed && written?.node?.type === 'scalar' && !written.empty) {
      const { start, end, origin, style } = written.node;
      const place = feed.isWhole ? { start, end, origin, style, alias: written.alias } : computedFrom(written.node);
      placed = this.editedValue(feed) ?? { ...placed, ...place };
    } else if (feed && !template) {
      placed = { ...placed, ...nearestKey(values, feed.value) };
    } else if (template && at.origin?.chunk === template.origin?.chunk) {
      placed = { ...placed, ...placeOfValue(at, node.source) };
    }
    const mayBeOverridden = certainValues && !(feed && fieldAt(certainValues, feed.value).node);
    return mayBeOverridden && SETTABLE_FIELD.test(path) ? asUnknown(placed) : placed;
  }

  /** The key of the value that feeds a field, or the first item of its list. */
  private keyFeeding(path: string, key: string): Span | undefined {
    const feed = this.feeds.get(path) ?? this.feeds.get(pathBelow(path, 0));
    const written = feed && fieldAt(this.placing.values, feed.value);
    const entry = written && !written.empty ? (written.entry ?? written.parent?.entry) : undefined;
    if (!entry) return undefined;
    return entry.key === key ? { start: entry.start, end: entry.end, origin: entry.origin } : computedFrom(entry);
  }

  private map(node: MapNode, path: string, at: Span): MapNode {
    const entries = node.entries.map(({ key, value, placeholder }): Entry => {
      const below = pathBelow(path, key);
      const inTemplate = (this.placing.template && placeOfKey(at, key, path === '')) ?? at;
      const place = this.keyFeeding(below, key) ?? inTemplate;
      const inside = value.type === 'map' ? inTemplate : computedFrom(place);
      return { key, placeholder, ...place, value: this.place(value, below, inside) };
    });
    for (const feed of this.feedsByParent.get(path) ?? []) {
      const key = String(feed.field.at(-1));
      const value = entries.some((entry) => entry.key === key) ? undefined : this.editedValue(feed);
      if (value) entries.push({ key, value, ...(this.keyFeeding(pathBelow(path, key), key) ?? at) });
    }
    return { type: 'map', flow: false, entries, ...at };
  }

  place(node: Node, path: string, at: Span): Node {
    if (node.type === 'scalar') return this.scalar({ ...node, alias: undefined }, path, at);
    if (node.type === 'map') return this.map(node, path, at);
    const items = node.items.map((item, index) => this.place(item, pathBelow(path, index), at));
    return { type: 'list', flow: false, items, ...at };
  }
}

/** Without its template, a document stands at the block of values that gives its size. */
function placeOfDocument({ values, feeds, template, chart }: Placing): Span {
  const size = feeds.find(({ field }) => field.at(-1) === 'storage');
  return template ?? (size && nearestKey(values, size.value.slice(0, -1))) ?? computedFrom(chart);
}

export const placeDocument = (root: MapNode, placing: Placing): MapNode =>
  new Placer(placing).place(root, '', placeOfDocument(placing)) as MapNode;
