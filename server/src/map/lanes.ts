// Where on the map a node goes: in which section, and in which lane of it.
import { KIND_INFO } from '../catalog/kinds';
import { KINDS } from '../catalog/structure';
import { capitalised } from '../text/wording';
import { isShared, isTroubled, type GraphNode } from './graph';
import { sheetOf } from './sheets';

export const LANES = ['workloads', 'claims', 'volumes', 'classes', 'drivers', 'nodes'] as const;
export type Lane = (typeof LANES)[number];

export function laneOf({ kind }: GraphNode): Lane {
  if (KIND_INFO.get(kind)?.role === 'workload') return 'workloads';
  if (kind === 'CSIDriver') return 'drivers';
  if (isShared({ kind })) return kind.endsWith('Class') ? 'classes' : 'nodes';
  return kind === 'CSIStorageCapacity' || KINDS.get(kind)?.namespaced === false ? 'volumes' : 'claims';
}

/** Names a lane after what is in it. */
export function laneTitle(lane: Lane, nodes: readonly GraphNode[]): string {
  const has = (word: string): boolean => nodes.some(({ kind }) => kind.includes(word));
  if (lane === 'claims' && has('Snapshot')) return 'Claims, snapshots';
  if (lane === 'volumes' && has('Attachment')) return 'Volumes, attachments';
  if (lane === 'volumes' && has('Content')) return 'Volumes, contents';
  return capitalised(lane);
}

const STATES = ['trouble', 'waiting', 'fine'] as const;

export interface MapSection {
  readonly title: string;
  readonly state: (typeof STATES)[number];
  /** Classes, drivers and nodes. Each is drawn once, and its users name it. */
  readonly isShared: boolean;
  readonly chains: (readonly GraphNode[])[];
}

function stateOf(chain: readonly GraphNode[]): MapSection['state'] {
  if (chain.some(isTroubled)) return 'trouble';
  return chain.some(({ health }) => health === 'waiting') ? 'waiting' : 'fine';
}

const NOT_DEPLOYED = 'Not deployed';

function titleOf(chain: readonly GraphNode[]): string {
  if (chain.every(({ isDeployed }) => !isDeployed)) return NOT_DEPLOYED;
  const namespace = chain.find((node) => node.namespace)?.namespace;
  const cluster = chain.find((node) => node.cluster)?.cluster;
  const unnamed = chain.every((node) => laneOf(node) === 'volumes') ? 'Not claimed' : 'No namespace given';
  const title = namespace ? `Namespace ${namespace}` : unnamed;
  return cluster ? `${cluster} · ${title}` : title;
}

const byName = (a: GraphNode, b: GraphNode): number => a.name.localeCompare(b.name, 'en', { numeric: true });
const driverOf = (node: GraphNode): GraphNode => node.edges[0]?.to ?? node;
const leadOf = (chain: readonly GraphNode[]): GraphNode =>
  chain.find((node) => laneOf(node) === 'claims') ?? (chain[0] as GraphNode);

/** One section for each cluster, namespace and state, so that no trouble is below what is well. */
export function sectionsOf(chains: readonly (readonly GraphNode[])[]): MapSection[] {
  const sections = new Map<string, MapSection>();
  const members = new Set(chains.flat());
  const shared = new Set<GraphNode>();
  const placed = new Set<GraphNode>();
  for (const chain of chains) {
    const { nodes } = sheetOf(chain);
    for (const node of nodes.filter(isShared)) shared.add(node);
    const own = nodes.filter(
      (node) => !isShared(node) && !placed.has(node) && (!members.has(node) || chain.includes(node)),
    );
    if (own.length === 0) continue;
    for (const node of own) placed.add(node);
    const title = titleOf(own);
    const state = stateOf(own);
    const section = sections.get(`${state} ${title}`) ?? { title, state, isShared: false, chains: [] };
    sections.set(`${state} ${title}`, section);
    section.chains.push(own);
  }
  const rankOf = ({ title }: MapSection): number => Number(title === NOT_DEPLOYED);
  const sorted = [...sections.values()].sort(
    (a, b) => rankOf(a) - rankOf(b) || a.title.localeCompare(b.title, 'en', { numeric: true }),
  );
  for (const section of sorted) section.chains.sort((a, b) => byName(leadOf(a), leadOf(b)));
  const common = [...shared].sort(
    (a, b) => Number(isTroubled(b)) - Number(isTroubled(a)) || byName(driverOf(a), driverOf(b)) || byName(a, b),
  );
  if (common.length > 0)
    sorted.push({ title: 'Shared by all namespaces', state: stateOf(common), isShared: true, chains: [common] });
  return STATES.flatMap((state) => sorted.filter((section) => section.state === state));
}
