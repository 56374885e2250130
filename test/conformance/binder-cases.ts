// Seeded sets of one class, a few volumes and one claim, most of them close to fitting.
import { documents, pv, pvc, sc, STATIC } from '../support/storage';

const BETA = 'volume.beta.kubernetes.io/storage-class';
const SIZES = ['1G', '1Gi', '1073741824', '1500Mi', '2G', '2Gi', '3Gi'];
const MODES = [
  ['ReadWriteOnce'],
  ['ReadWriteMany'],
  ['ReadOnlyMany'],
  ['ReadWriteOncePod'],
  ['ReadWriteOnce', 'ReadWriteMany'],
  ['ReadOnlyMany', 'ReadWriteOnce'],
  ['ReadWriteMany', 'ReadOnlyMany', 'ReadWriteOnce'],
];
const LABELS = [
  undefined,
  { tier: 'fast' },
  { tier: 'slow' },
  { tier: 'fast', zone: 'a' },
  { zone: 'b' },
  { tier: '' },
];
const expression = (key, operator, values?) => ({ matchExpressions: [{ key, operator, values }] });
const SELECTORS = [
  {},
  { matchLabels: { tier: 'fast' } },
  { matchLabels: { tier: '' } },
  expression('tier', 'In', ['fast', 'slow']),
  expression('tier', 'NotIn', ['slow']),
  expression('zone', 'Exists'),
  expression('zone', 'DoesNotExist'),
  { matchLabels: { tier: 'fast' }, ...expression('zone', 'NotIn', ['a']) },
];

export const LINKS = ['none', 'volumeName', 'claimRef', 'both'];

export function generateCase(name, link, random) {
  const pick = (choices) => choices[Math.floor(random() * choices.length)];
  const sometimes = (chance, value) => (random() < chance ? value : undefined);
  const classAs = (className) =>
    random() < 0.2
      ? { annotations: { [BETA]: className }, storageClassName: sometimes(0.5, `${name}-outranked`) }
      : { storageClassName: className };
  const namesVolume = link === 'volumeName' || link === 'both';
  // Claims without a class would otherwise take the volumes of other cases.
  const className = namesVolume && random() < 0.15 ? '' : name;
  const wanted = {
    accessModes: pick([MODES[0], ...MODES.slice(0, 5)]),
    volumeMode: sometimes(0.25, pick(['Block', 'Filesystem'])),
    volumeAttributesClassName: sometimes(0.2, 'gold'),
  };
  const varied = (key, choices) => (random() < 0.85 ? wanted[key] : pick(choices));

  const volumes = Array.from({ length: pick([1, 2, 2, 3, 4]) }, (_, index) => {
    const { annotations, storageClassName } = classAs(random() < 0.85 ? className : pick([`${name}-other`, '']));
    const own = { name, namespace: 'default' };
    const flawed = pick([
      { ...own, name: 'another' },
      { ...own, namespace: 'elsewhere' },
      { name },
      { ...own, uid: 'of-an-earlier-claim' },
    ]);
    const isLinked = index === 0 && (link === 'claimRef' || link === 'both');
    const isDeleting = random() < 0.05;
    return pv(`${name}-volume-${index}`, {
      metadata: {
        annotations,
        labels: pick(LABELS),
        ...(isDeleting && { finalizers: ['example.com/hold'], deletionTimestamp: '2025-01-01T00:00:00Z' }),
      },
      storageClassName,
      size: pick(SIZES.slice(1)),
      accessModes: random() < 0.55 ? wanted.accessModes : pick(MODES),
      volumeMode: varied('volumeMode', ['Block', 'Filesystem', undefined]),
      volumeAttributesClassName: varied('volumeAttributesClassName', ['gold', 'silver', undefined]),
      claimRef: isLinked && random() < 0.85 ? own : sometimes(isLinked ? 1 : 0.12, flawed),
    });
  });
  const { annotations, storageClassName } = classAs(className);
  const claim = pvc(name, {
    ...wanted,
    metadata: { namespace: 'default', annotations },
    storageClassName,
    size: pick(SIZES.slice(0, 5)),
    selector: sometimes(0.35, pick(SELECTORS)),
    volumeName: namesVolume ? `${name}-volume-0` : undefined,
  });
  const storageClass = sc(name, { provisioner: STATIC, volumeBindingMode: sometimes(0.1, 'WaitForFirstConsumer') });
  return { name, link, storageClass, volumes, claim, yaml: documents(storageClass, volumes, claim) };
}
