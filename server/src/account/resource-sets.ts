// The Flux Operator's ResourceSets are not built. One that writes claims deletes those that it no longer generates.
import { toJson } from '../syntax/nodes';
import { CLAIM } from '../workspace/keys';
import { describeApplied, type Applied } from './applied';
import type { Fates } from './fates';
import type { Matches } from './matching';
import type { Sides } from './sides';

// Matches fluxcd.controlplane.io/prune: disabled, in YAML or JSON.
const KEEP_MARK = /fluxcd\.controlplane\.io\/prune\W+disabled/;
// Matches name: data-<< inputs.app >>, and captures app.
const INPUT_IN_NAME = /\bname(?:space)?"?:[^\n,]*?inputs\.(\w+)/g;

/** The text of each template that writes a claim. */
function claimTextsOf({ root }: Applied): string[] {
  const listed = root.at('spec.resources').items.flatMap(({ node }) => (node ? JSON.stringify(toJson(node)) : []));
  const written = root.at('spec.resourcesTemplate').node;
  const documents = written?.type === 'scalar' ? written.source.split(/^---/m) : [];
  return [...listed, ...documents].filter((text) => text.includes(CLAIM));
}

/** Whether an input is gone, or has another value for a key from which a claim gets its name. */
function losesInput(before: Applied, after: Applied): boolean {
  const keys = Array.from(claimTextsOf(before).join('\n').matchAll(INPUT_IN_NAME), ([, key = '']) => key);
  const identitiesIn = ({ root }: Applied): string[] =>
    root.at('spec.inputs').items.map((input) => JSON.stringify(keys.map((key) => input.get(key).string)));
  const remaining = new Set(identitiesIn(after));
  return identitiesIn(before).some((identity) => !remaining.has(identity));
}

/** The ResourceSets that may generate fewer claims than before, each with a sentence on it. */
export function resourceSetsAtRisk(
  { was }: Sides,
  { successors }: Matches,
  fates: Fates,
): { resource: Applied; text: string }[] {
  const sets = was.resources.filter(({ kind }) => kind === 'ResourceSet');
  return sets.flatMap((set) => {
    const claims = claimTextsOf(set);
    if (claims.every((text) => KEEP_MARK.test(text))) return [];
    const next = successors.get(set);
    const isDeleted = fates.of(set)?.action === 'deleted';
    const isCut = next !== undefined && (claimTextsOf(next).length < claims.length || losesInput(set, next));
    if (!isDeleted && !isCut) return [];
    const edit = isDeleted ? 'is deleted' : 'loses an input or a claim';
    const text = `${describeApplied(set)} ${edit}, and the Flux Operator deletes the claims that it no longer generates.`;
    return { resource: set, text };
  });
}
