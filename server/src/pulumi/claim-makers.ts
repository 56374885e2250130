// Which custom resources make claims. It errs towards yes: a needless guard costs one command, and a missing one a disk.
import { INSTALLERS } from '../derive/declarations/releases';
import { rowForKind } from '../derive/declarations/rows';
import { rowsUnder } from '../derive/declarations/user-rows';
import type { Field } from '../model/field';
import type { Node } from '../syntax/nodes';
import type { FileView } from '../workspace/view';

/** Keys under which an operator that the table lacks takes a claim, such as `volumeClaimTemplate` or `storage`. */
const CLAIM_KEY =
  /^(?:storage(?:Class(?:Name)?|Size)?|persistence|pvc(?:Template|Spec)?|accessModes|persistentVolumeClaim\w*)$|volumeClaim(?:Template|Spec)/i;

/** A pod's volume only mounts a claim that something else has made. */
const namesClaim = (node: Node): boolean => node.type === 'map' && node.entries.some(({ key }) => key === 'claimName');

function hasClaimKey(node: Node | undefined): boolean {
  if (node?.type === 'list') return node.items.some(hasClaimKey);
  return (
    node?.type === 'map' &&
    node.entries.some(({ key, value }) => (CLAIM_KEY.test(key) && !namesClaim(value)) || hasClaimKey(value))
  );
}

/** `file` is any whose configuration counts, since that may have rows of its own. */
export const isKnownOperator = (group: string, kind: string, file: FileView): boolean =>
  rowForKind(rowsUnder(file.workspace.configurationOf(file.uri)), group, kind) !== undefined;

/** Beside those that install charts. */
const DEPLOYERS = new Set([
  'kustomize.toolkit.fluxcd.io/Kustomization',
  'argoproj.io/ApplicationSet',
  'fluxcd.controlplane.io/ResourceSet',
]);

export const deploysOthers = (group: string, kind: string): boolean =>
  INSTALLERS.has(`${group}/${kind}`) || DEPLOYERS.has(`${group}/${kind}`);

/** Argo CD has no field that suspends an Application. */
export const SKIP_RECONCILE = 'argocd.argoproj.io/skip-reconcile';

export const isSuspended = (deployer: Field): boolean =>
  deployer.at('spec.suspend').boolean === true ||
  deployer.at('metadata.annotations').get(SKIP_RECONCILE).string === 'true';

export const mayMakeClaims = (group: string, kind: string, spec: Node | undefined, file: FileView): boolean =>
  deploysOthers(group, kind) || isKnownOperator(group, kind, file) || hasClaimKey(spec);
