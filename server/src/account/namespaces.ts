// Which Namespace resources stand for the namespace of an object.
import type { Applied } from './applied';
import { clusterOf, clustersOf, idOfCluster } from './clusters';
import type { Deployment } from './deployment';
import { groupBy } from './pairing';

function sharedSteps(one: string, other: string): number {
  const steps = other.split('/');
  const differing = one.split('/').findIndex((step, index) => step !== steps[index]);
  return differing < 0 ? steps.length : differing;
}

export class Namespaces {
  private readonly byName: ReadonlyMap<string, readonly Applied[]>;
  private readonly byCluster: ReadonlyMap<string, readonly Applied[]>;
  private readonly namesWithLoss = new Map<string, boolean>();
  private readonly known = new Map<string, readonly Applied[]>();

  constructor(private readonly deployment: Deployment) {
    const all = deployment.resources.filter(({ kind }) => kind === 'Namespace');
    this.byName = groupBy(all, ({ name }) => name);
    this.byCluster = groupBy(all, (one) => `${idOfCluster(clusterOf(one))} ${one.name}`);
  }

  /** Those that a resource may live in, and that are deleted. */
  around(resource: Applied, isDeleted: (namespace: Applied) => boolean): readonly Applied[] {
    const name = resource.namespace;
    const all = this.byName.get(name);
    if (!all) return [];
    const key = `${idOfCluster(clusterOf(resource))} ${name}`;
    const inCluster = this.byCluster.get(key);
    // The fate of a Namespace may rest on that of an owner inside it, so only the answers for objects are final.
    if (!resource.object) return (inCluster ?? this.nearest(resource, all)).filter(isDeleted);
    if (!this.namesWithLoss.has(name)) this.namesWithLoss.set(name, all.some(isDeleted));
    if (!this.namesWithLoss.get(name)) return [];
    if (!this.known.has(key)) this.known.set(key, (inCluster ?? this.nearest(resource, all)).filter(isDeleted));
    return this.known.get(key) ?? [];
  }

  /** The resource's own tree does not define its namespace, so another that may go to the same cluster does. */
  private nearest(resource: Applied, all: readonly Applied[]): Applied[] {
    const cluster = clusterOf(resource);
    const clusters = clustersOf(this.deployment);
    const scored = all
      .filter((namespace) => !clusters.areApart(cluster, clusterOf(namespace)))
      .map((namespace) => ({ namespace, score: sharedSteps(cluster.tree, clusterOf(namespace).tree) }));
    const best = scored.reduce((most, { score }) => Math.max(most, score), 0);
    return scored.filter(({ score }) => score === best).map(({ namespace }) => namespace);
  }
}
