// An owner that two parents apply to one cluster is met twice, but exists once, and so do its objects.
import { isDeployer, keyOf, type Applied } from './applied';
import { clusterOf, idOfCluster } from './clusters';
import type { Deployment } from './deployment';

const identityOf = (resource: Applied): string => `${idOfCluster(clusterOf(resource))} ${keyOf(resource)}`;

export function withoutRepeats(deployment: Deployment): { resources: Applied[]; objects: Applied[] } {
  const deployers = deployment.resources.filter(isDeployer);
  const isBuilt = (owner: Applied): boolean => deployment.buildsOf(owner).length > 0;
  const built = new Set(deployers.filter(isBuilt).map(identityOf));
  const repeats = new Set<Applied | undefined>(deployers.filter((one) => !isBuilt(one) && built.has(identityOf(one))));
  const seen = new Set<string>();
  const isFirst = (object: Applied): boolean => {
    if (!object.owner) return true;
    // A template may give several objects what looks like one name.
    const { isPlaceholder, span } = object.root.at('metadata.name');
    const place = isPlaceholder ? `${span.origin?.chunk.uri} ${span.start}` : '';
    const key = `${keyOf(object.owner)} ${identityOf(object)} ${place}`;
    const isNew = !seen.has(key);
    seen.add(key);
    return isNew;
  };
  return {
    resources: deployment.resources.filter((resource) => !repeats.has(resource)),
    objects: deployment.objects.filter((object) => !repeats.has(object.owner) && isFirst(object)),
  };
}
