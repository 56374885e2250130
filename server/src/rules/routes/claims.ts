// The claims that a route is about. Those of a StatefulSet or an operator are found in the cluster, so that none is missed.
import type { Outcome } from '../../account/outcome';
import { commandLine, shellWord } from '../../cluster/kubectl';
import { sizeField } from '../../model/binding-spec';
import type { KubeObject } from '../../model/objects';
import { addTo } from '../../text/lists';
import { listSome } from '../../text/wording';
import { CLAIM } from '../../workspace/keys';
import { chained, script, targetOf, variable, word, type NamedTarget } from './shell';

export interface ClaimGroup {
  /** The first claim, which stands for all. */
  readonly before: KubeObject;
  readonly after: KubeObject | undefined;
  /** The names may hold the variable of the loop. */
  readonly from: NamedTarget;
  readonly to: NamedTarget;
  /** Such as `for N in 0 1`. Undefined for a single claim. */
  readonly loop?: string;
}

export const ORDINAL = variable('N');
const ANY_CLAIM = variable('CLAIM');

export const statefulSetOf = (claim: KubeObject | undefined): KubeObject | undefined =>
  claim?.owner?.kind === 'StatefulSet' ? claim.owner : undefined;

/** Such as `data-ledger-`. Undefined for a claim that is not a StatefulSet's. */
function prefixOf(claim: KubeObject): string | undefined {
  const set = statefulSetOf(claim);
  return set && `${word(claim.root.at('metadata.name').string, 'TEMPLATE')}-${word(set.name, 'NAME')}-`;
}

function claimTarget(claim: KubeObject): NamedTarget {
  const prefix = prefixOf(claim);
  return prefix ? { ...targetOf(claim), name: prefix + ORDINAL } : targetOf(claim);
}

/** The head of a loop over the numbers that follow `prefix` in the names of a namespace's claims or pods. */
export function ordinalLoop(resource: 'pvc' | 'pod', namespace: string | undefined, prefix: string): string {
  const list = commandLine(['get', resource], namespace, ['-o', 'name']);
  return `for N in $(${list} | sed -n ${shellWord(`s|.*/${prefix}\\([0-9]*\\)$|\\1|p`)})`;
}

const claimOutcomes = (outcomes: readonly Outcome[]): (Outcome & { before: KubeObject })[] =>
  outcomes.filter((outcome): outcome is Outcome & { before: KubeObject } => outcome.before?.kind === CLAIM);

/** One group for each claim template, and one for each other claim. */
export function claimGroups(outcomes: readonly Outcome[]): ClaimGroup[] {
  const groups = new Map<string, ClaimGroup>();
  for (const { before, after } of claimOutcomes(outcomes)) {
    const from = claimTarget(before);
    const key = `${from.namespace}/${from.name}`;
    if (groups.get(key)?.after) continue;
    const prefix = prefixOf(before);
    const loop = prefix && ordinalLoop('pvc', from.namespace, prefix);
    groups.set(key, { before, after, from, to: claimTarget(after ?? before), loop });
  }
  return [...groups.values()];
}

function looping({ before, after, from }: ClaimGroup, names: string): ClaimGroup {
  const each = { ...from, name: ANY_CLAIM };
  return { before, after, from: each, to: each, loop: `for CLAIM in ${names}` };
}

/** All the claims that have an operator's labels. */
export function labelledClaims(group: ClaimGroup, selector: string): ClaimGroup {
  const flags = ['-l', selector, '-o', 'jsonpath={.items[*].metadata.name}'];
  return looping(group, `$(${commandLine(['get', 'pvc'], group.from.namespace, flags)})`);
}

/** For a step that does the same to every claim: the single ones of a namespace share a loop. */
export function gathered(groups: readonly ClaimGroup[]): ClaimGroup[] {
  const singles = new Map<string | undefined, ClaimGroup[]>();
  for (const group of groups.filter(({ loop }) => !loop)) addTo(singles, group.from.namespace, group);
  const shared = [...singles.values()].flatMap((own) => {
    const [first, second] = own;
    return first && second ? looping(first, own.map(({ from }) => from.name).join(' ')) : own;
  });
  return [...shared, ...groups.filter(({ loop }) => loop)];
}

export function forEachClaim(groups: readonly ClaimGroup[], commandsFor: (group: ClaimGroup) => string[]): string[] {
  return groups.flatMap((group) => {
    const lines = script(chained(commandsFor(group)));
    return group.loop ? [`${group.loop}; do`, ...lines.map((line) => `  ${line}`), 'done'] : lines;
  });
}

/** Such as `data-db-0 and data-db-1`. */
export function claimNames(outcomes: readonly Outcome[]): string {
  const names = new Set(claimOutcomes(outcomes).map(({ before }) => word(before.name, '')));
  return names.has('') ? 'each claim' : listSome([...names], 'and');
}

/** 1 if the new claim asks for more, and -1 if for less. */
export function resizeOf({ before, after = before }: ClaimGroup): number {
  const was = sizeField(before).quantity;
  const now = sizeField(after).quantity;
  return was && now ? Math.sign(now.compare(was)) : 0;
}
