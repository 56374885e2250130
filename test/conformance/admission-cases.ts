// Namespaces with quotas, limit ranges and claims, and the claims that Kubestow says are refused.
import { stringify } from 'yaml';
import { diagnose } from '../support/fixtures';
import { documents, IS_DEFAULT, pvc, sc } from '../support/storage';

export const CLASSES = [sc('fast'), sc('standard', { metadata: IS_DEFAULT })];

const SIZES = ['500Mi', '1Gi', '1G', '1024Mi', '2Gi', '2.5Gi', '3Gi', '5Gi', '5368709121', '10Gi'];
const SCOPES = [
  { scopes: ['VolumeAttributesClass'] },
  ...[['In', ['gold']], ['NotIn', ['gold']], ['Exists'], ['DoesNotExist']].map(([operator, values]) => ({
    scopeSelector: { matchExpressions: [{ scopeName: 'VolumeAttributesClass', operator, values }] },
  })),
];

export function generateCase(namespace, random) {
  const pick = (choices) => choices[Math.floor(random() * choices.length)];
  const some = (most, make) => Array.from({ length: Math.floor(random() * (most + 1)) }, (_, index) => make(index));
  const object = (kind, name, spec) => stringify({ apiVersion: 'v1', kind, metadata: { name, namespace }, spec });
  const limit = () => {
    const prefix = pick(['', '', 'fast.storageclass.storage.k8s.io/', 'standard.storageclass.storage.k8s.io/']);
    return pick([
      [`${prefix}requests.storage`, pick(['0', '3Gi', '5Gi', '6G', '10Gi', '12Gi'])],
      [`${prefix}persistentvolumeclaims`, pick(['0', '1', 2, '3'])],
      ['count/persistentvolumeclaims', pick(['2', '3'])],
    ]);
  };
  const quota = (index) =>
    random() < 0.2
      ? object('ResourceQuota', `quota-${index}`, { hard: { 'requests.storage': '3Gi' }, ...pick(SCOPES) })
      : object('ResourceQuota', `quota-${index}`, { hard: Object.fromEntries([limit(), ...some(1, limit)]) });
  const range = (index) => {
    const bounds = pick([
      { min: { storage: '1Gi' } },
      { max: { storage: '5Gi' } },
      { min: { storage: '1G' }, max: { storage: '3Gi' } },
    ]);
    return object('LimitRange', `range-${index}`, { limits: [{ type: 'PersistentVolumeClaim', ...bounds }] });
  };
  const claim = (index) => {
    const annotations = random() < 0.1 ? { 'volume.beta.kubernetes.io/storage-class': 'fast' } : undefined;
    return pvc(`claim-${index}`, {
      metadata: { namespace, annotations },
      size: pick(SIZES),
      storageClassName: annotations ? undefined : pick(['fast', 'standard', '', undefined]),
      volumeAttributesClassName: pick([undefined, undefined, 'gold', 'silver']),
    });
  };
  return { namespace, limits: [...some(2, quota), ...some(1, range)], claims: [0, 1, 2, 3].map(claim) };
}

/** Each as `name kind`, with the kind of what refuses it. */
export function predictRefusals({ limits, claims }) {
  const kinds = { 'claim-over-quota': 'ResourceQuota', 'claim-outside-limit-range': 'LimitRange' };
  return diagnose(documents(CLASSES, limits, claims), { release: 34 })
    .filter(({ code, severity }) => kinds[code] && severity === 'error')
    .map(({ code, objects }) => `${objects[0].name} ${kinds[code]}`);
}
