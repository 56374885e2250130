// What would become of a claim's data if its app left the files. It needs no baseline.
import { policyOf } from '../cluster/updates/reclaim';
import type { KubeObject } from '../model/objects';
import type { Workspace } from '../workspace/workspace';
import { isDeployer, ownersOf, type Applied } from './applied';
import { clusterOf, deploymentOf, idOfCluster } from './clusters';
import type { Deployment } from './deployment';
import { fateFrom, withText, type Fate } from './fates';
import type { DataFate } from './outcome';
import { dataUnder } from './outcomes';
import { whenOwnerIsDeleted, whenRemovedFromFiles } from './rulings';
import { fateOfClaims } from './stateful-sets';
import { diskSentence } from './wording';

function appliedAs(deployment: Deployment, object: KubeObject): Applied | undefined {
  return deployment.appliedAs(deployment.workspace.applied(object.owner ?? object));
}

/** The app is the nearest Flux Kustomization or Argo CD Application, or else the files themselves. */
function fateWithApp(resource: Applied): Fate {
  const { owner } = resource;
  if (!owner) return fateFrom(whenRemovedFromFiles(resource));
  const above = isDeployer(owner) ? undefined : fateWithApp(owner);
  return above?.action === 'kept' ? above : fateFrom(whenOwnerIsDeleted(resource, owner));
}

function fateWithNamespace(resource: Applied, deployment: Deployment): Fate | undefined {
  const app = ownersOf(resource).find(isDeployer);
  const isInApp = (namespace: Applied): boolean =>
    namespace.owner === app && idOfCluster(clusterOf(namespace)) === idOfCluster(clusterOf(resource));
  const namespace = deployment.named('Namespace', resource.namespace).find(isInApp);
  const fate = namespace && fateWithApp(namespace);
  if (fate?.action !== 'deleted') return undefined;
  return withText(fate, `Namespace ${resource.namespace} belongs to the same app, and takes all that is in it along.`);
}

/** `object` is a claim, a claim template or a volume. Undefined if it is not applied as it stands, such as a patch. */
export function ifAppIsRemoved(workspace: Workspace, object: KubeObject): { data: DataFate; text: string } | undefined {
  const deployment = deploymentOf(workspace);
  const resource = appliedAs(deployment, object);
  if (!resource) return undefined;
  if (object.owner && object.root.parent?.key !== 'volumeClaimTemplates')
    return { data: 'lost', text: 'An ephemeral volume is deleted with its pod.' };
  const own = fateWithApp(resource);
  const ofClaim = (object.owner && fateOfClaims(resource, own, false)) ?? own;
  const fate = ofClaim.action === 'deleted' ? ofClaim : (fateWithNamespace(resource, deployment) ?? ofClaim);
  if (fate.action !== 'deleted') return { data: 'intact', text: fate.cause.text };
  const policy = policyOf(object, workspace.lookupFrom(object));
  return { data: dataUnder(policy), text: `${fate.cause.text} ${diskSentence(object, policy)}` };
}
