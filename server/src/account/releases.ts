// The edits for which Flux or k3s uninstalls a Helm release, although its resource stays.
import { written } from '../cluster/updates/identity';
import { lastSegment } from '../derive/declarations/releases';
import type { Field } from '../model/field';
import { quoted } from '../text/wording';
import { describeApplied, type Applied } from './applied';
import type { Deployment } from './deployment';

export interface Uninstall {
  /** Why, as a sentence. */
  readonly text: string;
  readonly at: Field;
  readonly was?: Field;
}

interface IdentityPart {
  readonly what: string;
  readonly value: string | undefined;
  readonly field: Field;
}

export function chartOf({ root, namespace }: Applied, deployment: Deployment): Omit<IdentityPart, 'what'> {
  const inline = root.at('spec.chart.spec.chart');
  const reference = root.at('spec.chartRef.name');
  if (!reference.present) return { value: lastSegment(inline.string), field: inline };
  const sources = deployment.named('OCIRepository', reference.string ?? '');
  const wanted = root.at('spec.chartRef.namespace').string ?? namespace;
  const url = (sources.find((source) => source.namespace === wanted) ?? sources[0])?.root.at('spec.url');
  return { value: lastSegment(url?.string), field: reference };
}

function identityOf(release: Applied, deployment: Deployment): IdentityPart[] {
  const { root, name, namespace, kind } = release;
  const spec = root.get('spec');
  const target = spec.get('targetNamespace');
  const targetPart = { what: 'target namespace', value: written(target) || namespace, field: target };
  if (kind !== 'HelmRelease') return [targetPart];
  const releaseName = spec.get('releaseName');
  const storage = spec.get('storageNamespace');
  return [
    targetPart,
    {
      what: 'release name',
      value: written(releaseName) || (target.present ? `${written(target)}-${name}` : name),
      field: releaseName,
    },
    { what: 'storage namespace', value: written(storage) || namespace, field: storage },
    { what: 'chart', ...chartOf(release, deployment) },
  ];
}

/** Helm cannot rename or move a release, so its controller uninstalls the old one and installs a new one. */
export function identityChange(
  before: Applied,
  after: Applied,
  was: Deployment,
  now: Deployment,
): Uninstall | undefined {
  const old = identityOf(before, was);
  const isInPlace = after.root.at('spec.upgrade.chartNameChangeStrategy').string === 'InPlaceUpdate';
  for (const [index, { what, value, field }] of identityOf(after, now).entries()) {
    const earlier = old[index];
    if (!earlier?.value || !value || earlier.value === value || (what === 'chart' && isInPlace)) continue;
    const isImplied = what === 'release name' && !field.present && !earlier.field.present;
    return {
      text: `The ${what} of ${describeApplied(before)} changes from ${quoted(earlier.value)} to ${quoted(value)}, so the release is uninstalled and installed anew.`,
      at: isImplied ? after.root.at('spec.targetNamespace') : field,
      was: isImplied ? before.root.at('spec.targetNamespace') : earlier.field,
    };
  }
  return undefined;
}

/** What follows an upgrade that the API server refuses, if that is an uninstall. */
export function remediationOf(release: Applied): Uninstall | undefined {
  const spec = release.root.get('spec');
  const failure = `An update in ${describeApplied(release)} is refused, which fails the upgrade`;
  if (release.kind === 'HelmChart') {
    const policy = spec.get('failurePolicy');
    const text = `${failure}. Under failurePolicy: reinstall${policy.present ? '' : ', the default'}, k3s then uninstalls the release.`;
    return (policy.string ?? 'reinstall') === 'reinstall' ? { text, at: policy } : undefined;
  }
  const remediation = spec.at('upgrade.remediation');
  const strategy = remediation.get('strategy');
  const isTried = (remediation.get('retries').integer ?? 0) !== 0 || remediation.get('remediateLastFailure').boolean;
  return strategy.string === 'uninstall' && isTried
    ? { text: `${failure}. With strategy: uninstall, Flux then uninstalls the release.`, at: strategy }
    : undefined;
}
