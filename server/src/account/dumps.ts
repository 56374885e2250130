// Compares a cluster's objects with the files. A dump also holds what other repositories and the controllers created.
import { LAST_APPLIED } from '../cluster/updates/apply';
import { annotation } from '../model/binding-spec';
import { isDeployer, describeApplied, toolOf, type Applied } from './applied';
import { fateFrom, type Fate } from './fates';
import { groupBy } from './pairing';
import { whenDropped, whenRemovedFromFiles } from './rulings';
import type { Sides } from './sides';

const FLUX = 'kustomize.toolkit.fluxcd.io';
const nameKeyOf = ({ kind, name }: Applied): string => `${kind} ${name}`;
const isOpen = ({ namespace, root }: Applied): boolean =>
  namespace === '' || root.at('metadata.namespace').isPlaceholder;

export class Dump {
  private readonly dumpedByName: ReadonlyMap<string, readonly Applied[]>;
  private readonly writtenByName: ReadonlyMap<string, readonly Applied[]>;
  private readonly writtenByNamespace: ReadonlyMap<string, readonly Applied[]>;
  private readonly deployersByName: ReadonlyMap<string, readonly Applied[]>;
  private readonly namespaces: ReadonlySet<string>;

  constructor(
    dumped: readonly Applied[],
    private readonly sides: Sides,
  ) {
    const { objects, resources } = sides.now;
    const namespaceIn = ({ object, namespace }: Applied): string =>
      object?.kindSpec?.namespaced === false ? '' : namespace || 'default';
    this.dumpedByName = groupBy(dumped, nameKeyOf);
    this.writtenByName = groupBy(objects, nameKeyOf);
    this.writtenByNamespace = groupBy(objects, (one) => `${nameKeyOf(one)} ${namespaceIn(one)}`);
    this.deployersByName = groupBy(resources.filter(isDeployer), (one) => `${toolOf(one)} ${one.name}`);
    this.namespaces = new Set(objects.map(namespaceIn).filter(Boolean));
  }

  /** There are several where overlays build it, and the dump is of only one of their clusters. Undefined if it is removed. */
  manifestsOf(before: Applied): readonly Applied[] | undefined {
    const { covers = () => true } = this.sides;
    const key = nameKeyOf(before);
    let afters = this.writtenByNamespace.get(`${key} ${before.namespace}`);
    if (!afters) {
      const open = this.writtenByName.get(key)?.filter((after) => isOpen(before) || isOpen(after)) ?? [];
      if (open.length === 0) return undefined;
      afters = (this.dumpedByName.get(key)?.length ?? 0) > 1 ? [] : open;
    }
    const asked = afters.filter(({ build, chunk }) => covers(build?.folder ?? chunk.uri));
    return asked.length > 0 ? asked : afters;
  }

  /** The Kustomization or Application of these files that marked the object as its own. */
  private ownerOf({ root }: Applied): Applied | undefined {
    const markOf = (key: string): string | undefined =>
      root.at('metadata.annotations').get(key).string ?? root.at('metadata.labels').get(key).string;
    const application = markOf('argocd.argoproj.io/tracking-id')?.split(':')[0];
    return (
      this.deployersByName.get(`argo ${application}`)?.[0] ??
      this.deployersByName
        .get(`flux ${markOf(`${FLUX}/name`)}`)
        ?.find(({ namespace }) => namespace === '' || namespace === markOf(`${FLUX}/namespace`))
    );
  }

  /** For an object that the files do not define. Undefined if nothing says that they ever did. */
  fateOf(before: Applied, isRenamed = false): Fate | undefined {
    if (before.root.at('metadata.ownerReferences').present) return undefined;
    const owner = this.ownerOf(before);
    const builds = owner ? this.sides.now.buildsOf(owner) : [];
    if (owner && builds.length > 0 && !builds.some(({ isIncomplete }) => isIncomplete))
      return fateFrom(whenDropped({ ...before, owner }, owner, owner));
    const wasApplied = before.object && annotation(before.object, LAST_APPLIED).present;
    if (!owner && !(wasApplied && this.namespaces.has(before.namespace))) return undefined;
    const ruling = whenRemovedFromFiles(before);
    if (!ruling.deletes || isRenamed) return fateFrom(ruling);
    const text = owner
      ? `${describeApplied(owner)} applied it, and not all that it builds is in these files.`
      : 'It was applied to the cluster, but these files do not define it. If they did before, pruning deletes it, which can lose its data.';
    return { action: 'not-judged', isCertain: false, cause: { tool: 'manual', text }, isOutsideEdit: true };
  }
}
