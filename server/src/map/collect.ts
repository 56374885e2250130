// Some files' objects, and all that they are chained to, as nodes and edges.
import { KINDS } from '../catalog/structure';
import { isPatch } from '../model/certainty';
import type { KubeObject } from '../model/objects';
import type { Diagnostic } from '../diagnostics/diagnoser';
import { isDerived, isLive } from '../model/objects';
import { urisOf } from '../model/origins';
import { memoize } from '../workspace/memoize';
import { WORKLOAD_KINDS } from '../workspace/keys';
import { everyOf, type IndexKey } from '../workspace/object-lookup';
import { referencesOf } from '../workspace/references';
import { objectsOfFiles } from '../workspace/selection';
import { storageObjectsOf, shownNameOf } from '../workspace/summary';
import type { FileView } from '../workspace/view';
import { clusterOf, isDeployed, titleOfBuild } from '../workspace/whereabouts';
import type { Workspace } from '../workspace/workspace';
import { isShared, type Edge, type GraphNode } from './graph';
import { conditionOf, firstFindings, type HealthNote } from './health';
import { linksOf, type Link } from './links';

/** How the front end sees and checks a file, its configuration included. */
export interface MapSource {
  readonly workspace: Workspace;
  view(uri: string): FileView;
  diagnose(file: FileView): readonly Diagnostic[];
}

const REFERRERS: IndexKey = {
  kinds: [...KINDS.keys(), ...WORKLOAD_KINDS],
  valuesOf: (object) => referencesOf(object).map(({ kind, field }) => `${kind}/${field.string}`),
};

const memoizedLinks = memoize(linksOf);

class Collector {
  readonly nodes = new Map<KubeObject | string, GraphNode>();
  private readonly repeats = new Map<string, number>();
  private readonly checked = new Map<string, { file: FileView; findings: Map<KubeObject, string> }>();
  private readonly searched = new Set<string>();
  private readonly reversed: [from: GraphNode, edge: Edge][] = [];

  constructor(private readonly source: MapSource) {}

  private linksOf(object: KubeObject): Link[] {
    return memoizedLinks(this.source.workspace, object).value;
  }

  private check(uri: string): { file: FileView; findings: Map<KubeObject, string> } {
    const known = this.checked.get(uri);
    if (known) return known;
    const file = this.source.view(uri);
    const checked = { file, findings: firstFindings(this.source.diagnose(file)) };
    this.checked.set(uri, checked);
    return checked;
  }

  /** A finding is in the file that gave the value, which for a built or declared object may be any of several. */
  private conditionOf(object: KubeObject): HealthNote {
    const { chunk } = object;
    const uris = isDerived(object) ? urisOf(object) : [chunk.uri];
    const finding = Array.from(uris, (uri) => this.check(uri).findings.get(object)).find(Boolean);
    return conditionOf(this.check(chunk.uri).file, object, finding);
  }

  private whereaboutsOf(object: KubeObject): Pick<GraphNode, 'cluster' | 'isDeployed'> {
    const { workspace } = this.source;
    // The map of a dump need not say which dump it is.
    const cluster = isLive(object.owner ?? object) ? '' : clusterOf(object, workspace).label;
    return { cluster, isDeployed: isDeployed(object, workspace) };
  }

  add(object: KubeObject): GraphNode {
    const known = this.nodes.get(object);
    if (known) return known;
    const uri = object.chunk.uri;
    const name =
      object.name === undefined && object.declaredBy ? `(of ${object.declaredBy.label})` : shownNameOf(object);
    const { workspace } = this.source;
    const namespace = workspace.lookupFrom(object).namespaceOf(object);
    const id = `${uri} ${object.build?.id ?? ''} ${object.owner?.name ?? ''} ${object.kind} ${namespace}/${name}`;
    const repeat = this.repeats.get(id) ?? 0;
    this.repeats.set(id, repeat + 1);
    const node = {
      id: `${id} ${repeat}`,
      kind: object.kind,
      name,
      namespace,
      object,
      build: object.build ? titleOfBuild(object.build, workspace) : '',
      ...this.whereaboutsOf(object),
      edges: [],
      ...this.conditionOf(object),
    };
    this.nodes.set(object, node);
    return node;
  }

  /** Stands in for what a link names, where that is not one known object. */
  private standIn({ kind, name, namespace = '', targets }: Link, from: KubeObject): GraphNode {
    const whereabouts = isShared({ kind }) ? { cluster: '', isDeployed: true } : this.whereaboutsOf(from);
    const where = isLive(from) ? from.chunk.uri : `${whereabouts.cluster} ${whereabouts.isDeployed}`;
    const id = `${targets.length} ${kind} ${namespace}/${name} ${where}`;
    const isExternal = targets.length > 1 || kind === 'CSIDriver' || kind === 'Node';
    const absence = isExternal ? '' : 'not in these files';
    const note = targets.length > 1 ? `defined ${targets.length} times` : absence;
    const node = this.nodes.get(id) ?? {
      id,
      kind,
      name,
      namespace,
      object: undefined,
      build: '',
      ...whereabouts,
      health: isExternal ? 'external' : 'missing',
      note,
      edges: [],
    };
    this.nodes.set(id, node);
    return node;
  }

  /** A dump that lists volumes, say, lists them all, so one that is named and not there is gone. */
  private isGone({ kind }: Link, from: KubeObject): boolean {
    if (!isLive(from) || isShared({ kind })) return false;
    const [nearest] = this.source.workspace.lookupFrom(from).findByDistance(everyOf(kind), '');
    return nearest?.distance === 'file';
  }

  private connect(node: GraphNode, object: KubeObject): void {
    for (const link of this.linksOf(object)) {
      const [target, another] = link.targets;
      const other = target && !another ? this.add(target) : this.standIn(link, object);
      const isMissing = other.health === 'missing';
      const isBroken = isMissing && !link.reversed && !link.label && this.isGone(link, object);
      const missingState = isBroken ? 'broken' : 'dangling';
      const state = isMissing ? missingState : link.state;
      if (link.reversed)
        this.reversed.push([other, { to: node, state: isMissing ? state : 'expected', label: link.label }]);
      else if (other !== node && !node.edges.slice(-20).some(({ to }) => to === other))
        node.edges.push({ to: other, state, label: link.label });
    }
  }

  /** Adds the objects in other files that use this one. */
  private addUsers(object: KubeObject): void {
    const value = `${object.kind}/${object.name}`;
    if (this.searched.has(value)) return;
    this.searched.add(value);
    for (const { objects } of this.source.workspace.lookupFrom(object).findByDistance(REFERRERS, value)) {
      const isUsed = ({ name, targets }: Link): boolean =>
        name === object.name && targets.length === 1 && this.nodes.has(targets[0] as KubeObject);
      for (const user of objects) if (!this.nodes.has(user) && this.linksOf(user).some(isUsed)) this.add(user);
    }
  }

  /** Follows every link, also of the nodes that doing so adds. */
  complete(withUsers: boolean): GraphNode[] {
    const given = new Set(this.nodes.values());
    for (const node of this.nodes.values()) {
      if (!node.object) continue;
      this.connect(node, node.object);
      if (withUsers && (given.has(node) || !isShared(node))) this.addUsers(node.object);
    }
    for (const [from, edge] of this.reversed)
      if (!from.edges.slice(0, 20).some(({ to }) => to === edge.to)) from.edges.push(edge);
    return [...this.nodes.values()];
  }
}

/** `withUsers` also brings in what other files hang on these files' objects. */
export function collect(source: MapSource, uris: readonly string[], withUsers: boolean): GraphNode[] {
  const collector = new Collector(source);
  for (const object of storageObjectsOf({ objects: objectsOfFiles(source.workspace, uris) }))
    if (!isPatch(object) || object.root.get('status').present) collector.add(object);
  return collector.complete(withUsers);
}
