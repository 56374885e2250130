// An owner that two parents apply to one cluster is met twice, but exists once, and so do its objects.
import { cached } from '../text/cached';
import { isBuiltTwice } from '../workspace/whereabouts';
import { isDeployer, keyOf, type Applied } from './applied';
import { clusterOf, idOfCluster } from './clusters';
import type { Deployment } from './deployment';

const identityOf = (resource: Applied): string => `${idOfCluster(clusterOf(resource))} ${keyOf(resource)}`;

export const withoutRepeats = cached((deployment: Deployment): { resources: Applied[]; objects: Applied[] } => {
  const deployers = deployment.resources.filter(isDeployer);
  const isBuilt = (owner: Applied): boolean => deployment.buildsOf(owner).length > 0;
  const built = new Set(deployers.filter(isBuilt).map(identityOf));
  // A chart that is rendered on its own leaves out the namespace that its Application gives.
  const placed = deployers.filter((one) => isBuilt(one) && one.namespace !== '');
  const withoutNamespace = new Set(placed.map((one) => identityOf({ ...one, namespace: '' })));
  const isRepeat = (one: Applied): boolean =>
    withoutNamespace.has(identityOf(one)) || (!isBuilt(one) && built.has(identityOf(one)));
  const repeats = new Set<Applied | undefined>(deployers.filter(isRepeat));
  const isStray = ({ object }: Applied): boolean => !!object && isBuiltTwice(object, deployment.workspace);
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
    objects: deployment.objects.filter((object) => !repeats.has(object.owner) && !isStray(object) && isFirst(object)),
  };
});
