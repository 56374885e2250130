// Keeps each object's findings for as long as the object, and the others that it looked at, stay the same.
import type { KubeObject } from '../model/objects';
import type { ClusterSettings } from '../model/settings';
import { memoize, type Memo } from '../workspace/memoize';
import type { Workspace } from '../workspace/workspace';
import { checkObject, checkRelations, dedupeByPath, type Finding } from './findings';
import { secretFindings } from './secret-findings';

type ObjectFindings = (workspace: Workspace, object: KubeObject) => Memo<readonly Finding[]>;

const byCluster = new Map<string, ObjectFindings>();

const keyOfCluster = ({ release, isReleaseChosen, storageClasses }: ClusterSettings): string =>
  `${release} ${isReleaseChosen} ${storageClasses && JSON.stringify(storageClasses)}`;

export function findingsFor({ release, isReleaseChosen, storageClasses }: ClusterSettings): ObjectFindings {
  const cluster = { release, isReleaseChosen, storageClasses };
  const key = keyOfCluster(cluster);
  const known = byCluster.get(key);
  if (known) return known;
  const own = new WeakMap<KubeObject, readonly Finding[]>();
  const findings = memoize((object, lookup) => {
    const local = own.get(object) ?? dedupeByPath(checkObject(object, cluster), secretFindings(object, cluster));
    own.set(object, local);
    return dedupeByPath(local, checkRelations(object, cluster, lookup));
  });
  byCluster.set(key, findings);
  return findings;
}
