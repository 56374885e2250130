// A team's policies are applied apart from every other check, so that nothing takes their errors for the API server's.
import { isIncomplete } from '../model/certainty';
import { isLive, type KubeObject } from '../model/objects';
import { violationsOf } from '../rules/policies';
import type { TeamPolicy } from '../rules/policies/policy';
import { folderOf, isInside, isProjectUri } from '../text/uris';
import { CLAIM } from '../workspace/keys';
import { Lookup, type Read } from '../workspace/lookup';
import type { Memo } from '../workspace/memoize';
import { isDeployed } from '../workspace/whereabouts';
import type { Workspace } from '../workspace/workspace';
import { configurationOf } from './file-view';
import type { Finding } from './findings';

const NONE: Memo<readonly Finding[]> = { value: [], reads: [] };

/** The claim's own file, then the folder of each build above it and the file of each deployer. */
function sourcesOf(claim: KubeObject, workspace: Workspace): string[] {
  const sources = [claim.chunk.uri];
  const builds = new Set([workspace.buildOf(claim.build)]);
  for (const build of builds) {
    if (!build) continue;
    sources.push(`${build.folder}/kustomization.yaml`);
    if (build.owner) sources.push(build.owner.resource.chunk.uri);
    if (build.owner?.parent !== undefined) builds.add(workspace.buildOf({ id: build.owner.parent }));
  }
  return sources;
}

/** Those of the configuration that is nearest to any of its sources, so that a cluster's folder can have its own. */
function policiesFor(claim: KubeObject, workspace: Workspace): TeamPolicy[] {
  const sources = sourcesOf(claim, workspace);
  const configurations = new Set(sources.map((uri) => configurationOf(workspace, uri)));
  const { namespace } = claim;
  const withPolicies = [...configurations].filter(({ policies }) => policies.length > 0);
  return withPolicies.flatMap(({ policies, uri = '' }) => {
    const top = isProjectUri(uri) ? folderOf(uri) : workspace.placeOf(claim).root;
    const paths = sources
      .filter((one) => isInside(top, one))
      .map((one) => decodeURIComponent(one.slice(top.length + 1)));
    return policies.filter(
      (policy) => policy.paths.covers(paths) && policy.namespaces.covers(namespace === undefined ? [] : [namespace]),
    );
  });
}

export function policyFindings(workspace: Workspace, claim: KubeObject): Memo<readonly Finding[]> {
  if (claim.kind !== CLAIM || !claim.kindSpec || isIncomplete(claim)) return NONE;
  const policies = policiesFor(claim, workspace);
  if (policies.length === 0) return NONE;
  const isExported = !claim.build && isLive(claim.owner ?? claim);
  if (isExported || !isDeployed(claim, workspace)) return NONE;
  const reads: Read[] = [];
  const lookup = new Lookup(workspace, workspace.placeOf(claim), reads);
  const value = policies.flatMap((policy) =>
    violationsOf(policy, { claim, lookup, workspace }).map(({ rule, at, message, related }) => ({
      rule,
      related,
      policy: policy.id,
      severity: policy.severity,
      span: at.span,
      path: at.path,
      message: policy.message ? `${policy.message} (${message})` : message,
    })),
  );
  return { value, reads };
}
