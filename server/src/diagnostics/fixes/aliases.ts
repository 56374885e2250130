// An edit inside an anchor also changes every alias of it. This finds those aliases, and writes them out.
import type { Edit, Intent, Literal } from '../../model/edits';
import { Field } from '../../model/field';
import { nodeId, type WrittenYaml } from '../../model/written-fields';
import { inline } from '../../model/yaml-writing';
import { toJson, type Node, type Span } from '../../syntax/nodes';

// A longer copy would be harder to review than an edit by hand.
const MAX_COPY_CHARACTERS = 500;

interface Sharing {
  /** By the id of the anchored node, then by where the alias starts. */
  readonly aliases: Map<string, Map<number, Span>>;
  /** By the id of a scalar: the places that get it through an alias. */
  readonly copies: Map<string, Field[]>;
}

const known = new WeakMap<WrittenYaml, Sharing>();

function sharingIn(yaml: WrittenYaml): Sharing {
  const cached = known.get(yaml);
  if (cached) return cached;
  const sharing: Sharing = { aliases: new Map(), copies: new Map() };
  const note = (anchored: Node | undefined, alias: Span): void => {
    const id = anchored && nodeId(anchored);
    if (id) sharing.aliases.set(id, (sharing.aliases.get(id) ?? new Map<number, Span>()).set(alias.start, alias));
  };
  const visit = (field: Field): void => {
    const { node, entry } = field;
    if (entry?.alias) note(yaml.fieldWithKey(entry)?.parent?.node, entry.alias);
    if (node?.alias) note(node, node.alias);
    if (node?.type === 'scalar' && field.alias && !sharing.copies.get(nodeId(node))?.push(field))
      sharing.copies.set(nodeId(node), [field]);
    field.children.forEach(visit);
  };
  if (yaml.text.includes('*')) visit(Field.root(yaml.parsed.root, undefined, false));
  known.set(yaml, sharing);
  return sharing;
}

export interface AliasUse {
  readonly alias: Span;
  readonly anchored: Node;
}

/** The aliases that would pass the intended changes on. */
export function aliasesReached(intents: readonly Intent[]): AliasUse[] {
  const uses = new Map<number, AliasUse>();
  for (const { yaml, place } of intents) {
    const { aliases } = sharingIn(yaml);
    const steps = aliases.size > 0 ? yaml.stepsTo(place) : undefined;
    let field = Field.root(yaml.parsed.root, undefined, false);
    for (const step of steps ?? []) {
      field = typeof step === 'number' ? field.item(step) : field.get(step);
      const anchored = field.node;
      if (!anchored || anchored.alias) break;
      for (const alias of aliases.get(nodeId(anchored))?.values() ?? []) uses.set(alias.start, { alias, anchored });
    }
  }
  return [...uses.values()];
}

/** The same change, at each place that gets the scalar through an alias. */
export function copiesOf(intent: Intent): Intent[] {
  const { yaml, place } = intent;
  return (
    (place.node &&
      sharingIn(yaml)
        .copies.get(nodeId(place.node))
        ?.map((copy) => ({ ...intent, place: copy }))) ??
    []
  );
}

/** Puts a copy of the value, as it is now, in the place of each alias. */
export function writeOut(uses: readonly AliasUse[]): Edit[] | undefined {
  const edits = uses.map(({ alias: { start, end }, anchored }) => ({
    start,
    end,
    text: inline(toJson(anchored) as Literal, false),
  }));
  const copied = edits.map(({ text }) => text).join('');
  // Quotes would change what a template or a variable gives, and a long number has lost digits.
  return copied.length > MAX_COPY_CHARACTERS || /\{\{|\$|\d{16}/.test(copied) ? undefined : edits;
}
