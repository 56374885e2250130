// Chooses the chains to draw, so that a map of thousands of objects still says something.
import type { KubeObject } from '../model/objects';
import { isShared, isTroubled, type GraphNode } from './graph';
import { sheetOf } from './sheets';

/** `auto` is everything while that is readable, and else the troubled chains and the one at the cursor. */
export type Show = 'auto' | 'troubled' | 'cursor' | 'all';

export interface MapSelection {
  readonly show: Show;
  /** `auto` draws up to this many objects whole. */
  readonly whole: number;
  /** Bounds the objects drawn, whatever is asked for. */
  readonly most: number;
  readonly atCursor?: KubeObject | undefined;
  /** Words, each of which a chain must have in a name, a namespace or the name of what it uses. */
  readonly filter?: string | undefined;
}

/** Objects of one chain, around its trouble or the cursor. Hundreds of pods may share a claim. */
const LONGEST_CHAIN = 20;

export interface Selection {
  /** The shared objects at their ends are drawn too, as are the far ends of their arrows. */
  readonly chains: readonly (readonly GraphNode[])[];
  /** Says what is shown and what is left out. */
  readonly summary: string;
  readonly isPartial: boolean;
}

const counted = (count: number, noun: string): string =>
  `${count.toLocaleString('en')} ${noun}${count === 1 ? '' : 's'}`;

class Chains {
  private readonly users = new Map<GraphNode, GraphNode[]>();

  constructor(private readonly nodes: readonly GraphNode[]) {
    for (const node of nodes) this.users.set(node, []);
    for (const node of nodes) for (const { to } of node.edges) this.users.get(to)?.push(node);
  }

  /** The nodes joined to `seed` other than through shared ones, nearest first. */
  around(seed: GraphNode, most: number): GraphNode[] {
    const chain = new Set([seed]);
    for (const node of chain) {
      for (const next of [...node.edges.map(({ to }) => to), ...(this.users.get(node) ?? []).slice(0, most)]) {
        if (chain.size < most && !isShared(next)) chain.add(next);
      }
    }
    return [...chain];
  }

  /** Each chain starts at its troubled node, if it has one. A shared node is a chain only if it is troubled or unused. */
  all(): GraphNode[][] {
    const seen = new Set<GraphNode>();
    const seeds = [
      ...this.nodes.filter(isTroubled),
      ...this.nodes.filter(({ health }) => health === 'waiting'),
      ...this.nodes,
    ];
    return seeds.flatMap((seed) => {
      if (seen.has(seed) || (isShared(seed) && !isTroubled(seed) && this.users.get(seed)?.length !== 0)) return [];
      const chain = isShared(seed) ? [seed] : this.around(seed, Infinity);
      for (const node of chain) seen.add(node);
      return [chain];
    });
  }
}

function within(chains: readonly (readonly GraphNode[])[], budget: number): GraphNode[][] {
  let left = budget;
  return chains.flatMap((chain) => {
    if (left <= 0) return [];
    const part = chain.slice(0, left);
    left -= part.length;
    return [part];
  });
}

type Choice = readonly [chains: GraphNode[][], words: string];

const firstOf = (chains: GraphNode[][]): Choice => [chains, `the first ${counted(chains.length, 'chain')}`];
const trimmed = (chains: readonly GraphNode[][]): GraphNode[][] => chains.map((chain) => chain.slice(0, LONGEST_CHAIN));

function troubledChoice(troubled: readonly GraphNode[][], most: number): Choice[] {
  const shown = within(trimmed(troubled), most);
  return shown.length === 0
    ? []
    : [[shown, shown.length < troubled.length ? `the first ${shown.length} in trouble` : 'those in trouble']];
}

function matching(chains: GraphNode[][], filter: string): GraphNode[][] {
  const words = filter.toLowerCase().split(/\s+/).filter(Boolean);
  if (words.length === 0) return chains;
  return chains.filter((chain) => {
    const names = sheetOf(chain).nodes.map(({ cluster, namespace, name }) =>
      `${cluster} ${namespace}/${name}`.toLowerCase(),
    );
    return words.every((word) => names.some((name) => name.includes(word)));
  });
}

export function select(
  nodes: readonly GraphNode[],
  { show, whole, most, atCursor, filter = '' }: MapSelection,
): Selection {
  const written = nodes.filter(({ object }) => object);
  const objects = written.filter(({ isDeployed }) => isDeployed).length;
  if (written.length === 0) return { chains: [], summary: 'No storage objects here.', isPartial: false };
  const finder = new Chains(nodes);
  const every = finder.all();
  const all = matching(every, filter);
  const isFiltered = all !== every;
  const candidates = isFiltered ? all.flat() : nodes;
  const inTrouble = (chains: GraphNode[][]): GraphNode[][] => chains.filter(([seed]) => seed && isTroubled(seed));
  const troubled = inTrouble(all);
  const cursorNode = atCursor && candidates.find(({ object }) => object === atCursor);
  const cursorChoice = (): Choice[] =>
    cursorNode ? [[[finder.around(cursorNode, LONGEST_CHAIN)], 'the chain at the cursor']] : [];

  const choose = (): Choice[] => {
    if (show === 'all' || (show === 'auto' && candidates.filter(({ object }) => object).length <= whole))
      return [firstOf(within(all, most))];
    if (show === 'cursor') return cursorChoice();
    const trouble = troubledChoice(troubled, most);
    if (show === 'troubled') return trouble;
    const isCursorShown = trouble.some(([chains]) => chains.some((chain) => cursorNode && chain.includes(cursorNode)));
    const both = [...(isCursorShown ? [] : cursorChoice()), ...trouble];
    return both.length > 0 ? both : [firstOf(within(trimmed(all), Math.ceil(whole / 3)))];
  };
  const choices = choose();
  const chains = choices.flatMap(([chosen]) => chosen);
  const drawn = new Set(chains.flat());
  const isPartial = all.some((chain) => chain.some((node) => !drawn.has(node)));
  const live = every.filter((chain) => chain.some(({ isDeployed }) => isDeployed));
  const stuck = inTrouble(live).length;
  const setApart = written.length > objects ? ` ${counted(written.length - objects, 'object')} not deployed.` : '';
  const matches = isFiltered ? ` The filter matches ${all.length === 0 ? 'none' : counted(all.length, 'chain')}.` : '';
  const total = `${counted(objects, 'object')} in ${counted(live.length, 'chain')}, ${stuck === 0 ? 'none' : stuck.toLocaleString('en')} in trouble.${setApart}${matches}`;
  const hint = show === 'cursor' ? ' Put the cursor in an object to see its chain.' : '';
  const showing = choices.length > 0 ? ` Showing ${choices.map(([, words]) => words).join(' and ')}.` : hint;
  return { chains, isPartial, summary: isPartial ? total + showing : total };
}
