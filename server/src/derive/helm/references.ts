// Finds the resources that a HelmRelease names: the source of its chart, and the holders of its values.
import type { Node } from '../../syntax/nodes';
import { addTo } from '../../text/lists';
import { foldersAbove, isInside } from '../../text/uris';
import type { BuiltResource } from '../builds/build';
import { idOf } from '../kustomize/resources';
import { itemsAt, nodeAt, textAt } from '../kustomize/trees';

/** A resource, and where it is applied. */
export interface Held {
  readonly resource: BuiltResource;
  /** The id of the build that holds it, if any does. */
  readonly parent: string | undefined;
  readonly cluster: string;
}

const SOURCE_KINDS = ['HelmRepository', 'OCIRepository', 'HelmChart'];

/** k3s lets it override the values of the HelmChart that has its name. */
const CONFIG_KIND = 'HelmChartConfig';

export function isChartSource({ node }: BuiltResource): boolean {
  const { group, kind } = idOf(node);
  return kind === CONFIG_KIND || (SOURCE_KINDS.includes(kind) && group === 'source.toolkit.fluxcd.io');
}

const namespaceOf = ({ resource }: Held): string => textAt(resource.node, 'metadata', 'namespace');

export class References {
  /** By kind and name, and again by build. */
  private readonly held = new Map<string, Held[]>();

  /** `written` gives the resources of a kind and name as the files have them, for when no build has one. */
  constructor(private readonly written: (kind: string, name: string) => readonly BuiltResource[]) {}

  add(held: Held): void {
    const { kind, name } = idOf(held.resource.node);
    addTo(this.held, `${kind} ${name}`, held);
    addTo(this.held, `${kind} ${name} ${held.parent}`, held);
  }

  private find(user: Held, reference: Node | undefined, kind = textAt(reference, 'kind')): BuiltResource | undefined {
    const name = textAt(reference, 'name');
    if (name === '') return undefined;
    const namespace = textAt(reference, 'namespace') || namespaceOf(user);
    const fits = (held: Held): boolean => namespace === '' || ['', namespace].includes(namespaceOf(held));
    const inBuild = this.held.get(`${kind} ${name} ${user.parent}`)?.find(fits);
    if (inBuild) return inBuild.resource;
    const built = this.held.get(`${kind} ${name}`) ?? [];
    const written = this.written(kind, name).map((resource) => ({ resource, parent: undefined, cluster: '' }));
    const candidates = [
      built.filter((held) => held.cluster === user.cluster && fits(held)),
      written.filter(fits),
      // Values from another cluster would be wrong, whereas a repository's name means the same nearly everywhere.
      SOURCE_KINDS.includes(kind) ? written : [],
    ].find((some) => some.length > 0);
    const { uri } = user.resource.chunk;
    for (const place of [uri, ...foldersAbove(uri)]) {
      const nearest = candidates?.find(({ resource }) => isInside(place, resource.chunk.uri));
      if (nearest) return nearest.resource;
    }
    return candidates?.[0]?.resource;
  }

  of(release: Held): BuiltResource[] {
    const { node } = release.resource;
    if (idOf(node).group === 'helm.cattle.io') {
      const config = this.find(release, nodeAt(node, 'metadata'), CONFIG_KIND);
      return config ? [config] : [];
    }
    const spec = nodeAt(node, 'spec');
    const source = this.find(release, nodeAt(spec, 'chartRef') ?? nodeAt(spec, 'chart', 'spec', 'sourceRef'));
    const ofChart = source && nodeAt(source.node, 'spec', 'sourceRef');
    const holders = itemsAt(spec, 'valuesFrom').map((reference) => this.find(release, reference));
    return [source, ofChart && this.find(release, ofChart), ...holders].filter((found) => found !== undefined);
  }
}
