// The labels and annotations that Flux, Argo CD and Helm read, each as its own tool reads it.
import { declarationOf } from '../derive/declarations/declaration';
import { hasDoubt } from '../model/certainty';
import type { Field } from '../model/field';
import type { Applied } from './applied';

const FLUX = 'kustomize.toolkit.fluxcd.io';
const HELM_POLICY = 'helm.sh/resource-policy';

/** Values that are only recognised by their shape give their annotations beside the size. */
function annotationOf({ root, object }: Applied, key: string): Field {
  const own = root.at('metadata.annotations').get(key);
  const declaration = object && !own.present ? declarationOf(object) : undefined;
  const isGuessedClaim = declaration?.by === 'chart' && object?.role === 'storage' && hasDoubt(object, 'guess');
  return isGuessedClaim ? declaration.site.get('annotations').get(key) : own;
}

/** Flux takes a label or an annotation, in any letter case. */
export function fluxMark(resource: Applied, name: string, value: string): Field | undefined {
  const key = `${FLUX}/${name}`;
  return [annotationOf(resource, key), resource.root.at('metadata.labels').get(key)].find(
    ({ string }) => string?.toLowerCase() === value.toLowerCase(),
  );
}

/** The annotation, if it lists `value` between its commas. */
export function listingAnnotation(resource: Applied, key: string, values: readonly string[]): Field | undefined {
  const field = annotationOf(resource, key);
  return field.string?.split(',').some((item) => values.includes(item.trim())) ? field : undefined;
}

export const argoOption = (resource: Applied, option: string): Field | undefined =>
  listingAnnotation(resource, 'argocd.argoproj.io/sync-options', [option]);

/** An option of the resource, or of its whole Application. */
export const argoSyncOption = (resource: Applied, option: string): Field | undefined =>
  argoOption(resource, option) ??
  resource.owner?.root.at('spec.syncPolicy.syncOptions').items.find(({ string }) => string === option);

// helm.sh/resource-policy: keep, or as a JSON patch: path: /metadata/annotations/helm.sh~1resource-policy … value: keep
const PATCHED_KEEP = /helm\.sh(?:\/|~1)resource-policy["']?(?::|,?\s+["']?value["']?:)\s*["']?keep\b/;

/** Where a chart is not rendered, its release may still mark its claims. */
function keptByRelease({ owner, object, kind, name }: Applied): Field | undefined {
  if (!owner || !object?.declaredBy) return undefined;
  const spec = owner.root.get('spec');
  const common = spec.at('commonMetadata.annotations').get(HELM_POLICY);
  if (common.string === 'keep') return common;
  const patches = spec.get('postRenderers').items.flatMap((renderer) => renderer.at('kustomize.patches').items);
  return patches
    .filter((patch) => {
      const target = patch.get('target');
      const hasOtherTerms = target.entries.some((entry) => !['kind', 'name', 'version'].includes(entry.name));
      return !hasOtherTerms && target.get('kind').string === kind && (target.get('name').string ?? name) === name;
    })
    .map((patch) => patch.get('patch'))
    .find(({ string }) => PATCHED_KEEP.test(string ?? ''));
}

/** Only the annotation counts, and on an upgrade only in lower case. */
export function helmKeep(resource: Applied): Field | undefined {
  const field = annotationOf(resource, HELM_POLICY);
  return field.string === 'keep' ? field : keptByRelease(resource);
}

/** A hook is no part of its release, so Helm does not update or delete it with the rest. */
export function helmHook(resource: Applied): Field | undefined {
  const field = annotationOf(resource, 'helm.sh/hook');
  return field.string && !field.isPlaceholder ? field : undefined;
}

/** The mark by which Flux leaves an object alone once it exists. */
export const fluxSkip = (resource: Applied): Field | undefined =>
  fluxMark(resource, 'ssa', 'IfNotPresent') ??
  fluxMark(resource, 'ssa', 'Ignore') ??
  fluxMark(resource, 'reconcile', 'disabled');

/** Such as `prune: true`. */
export function settingText(field: Field): string {
  const { node, parent, key } = field;
  const name = typeof key === 'number' && parent ? parent.name : field.name;
  if (node?.type !== 'scalar') return name;
  return node.source.includes('\n') ? `a ${name} for ${HELM_POLICY}` : `${name}: ${node.source}`;
}
