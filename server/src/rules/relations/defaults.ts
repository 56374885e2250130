import { replaceValue, setValue } from '../../manifest/edits';
import type { KubeObject } from '../../manifest/objects';
import { bindingOf, driverOf } from '../../workspace/binding/binder';
import { CLAIM, DEFAULT_CLASSES, DEFAULT_SNAPSHOT_CLASSES, defaultMarkOf } from '../../workspace/keys';
import type { RelationCheck, Report, Rule } from '../rule';
import { listed, quoted } from '../wording';
import { isDefinite, rivalsOf } from './rivals';

const severalDefaultClasses: Rule = {
  code: 'several-default-classes',
  severity: 'warning',
  summary: 'More than one StorageClass is marked as the default.',
  description: 'A claim that names no class gets whichever of them was created last; before 1.26 it is refused. Keep the mark on one.',
};

const severalDefaultSnapshotClasses: Rule = {
  code: 'several-default-snapshot-classes',
  severity: 'warning',
  summary: 'A snapshot names no class, and its driver has more than one default.',
  description: 'The snapshot fails. Name a class in `volumeSnapshotClassName`, or keep one default for each driver.',
};

const NEWEST_WINS_SINCE = 26;
const CLOUDS = [/\baws\b/, /\b(?:gce|gke)\b/, /\bazure\b/, /\bvsphere\b/];

const cloudOf = ({ root }: KubeObject): RegExp | undefined => CLOUDS.find((cloud) => cloud.test(root.get('provisioner').string ?? ''));
const namesOf = (classes: readonly KubeObject[]): string => listed(classes.map(({ name = '' }) => quoted(name)), 'and');
const marksOf = (classes: readonly KubeObject[]): Report['related'] =>
  classes.map((object) => ({ object, at: defaultMarkOf(object) ?? object.root, message: 'This class is marked as a default.' }));

export const defaultClasses: RelationCheck = {
  rules: [severalDefaultClasses],
  kinds: ['StorageClass'],
  run(storageClass, { neighbours, release, report }) {
    const at = defaultMarkOf(storageClass);
    if (!at) return;
    // Classes for two different clouds, each in a file of its own, are there to choose from.
    const isAlternative = (other: KubeObject): boolean =>
      neighbours.around(other) !== neighbours && new Set([cloudOf(storageClass), cloudOf(other), undefined]).size === 3;
    const rivals = rivalsOf(storageClass, DEFAULT_CLASSES, '', neighbours).filter((other) => !isAlternative(other));
    if (rivals.length === 0) return;
    const effect = release >= NEWEST_WINS_SINCE ? 'gets whichever was created last' : 'is refused';
    report(severalDefaultClasses, {
      at,
      on: 'key',
      message: `${namesOf([storageClass, ...rivals])} are each marked as the default class, so a claim that names none ${effect}. Keep one default.`,
      related: marksOf(rivals),
      fixes: () => [{ title: 'Stop this class being a default', edits: replaceValue(storageClass.unit, at, 'false') }],
    });
  },
};

export const defaultSnapshotClasses: RelationCheck = {
  rules: [severalDefaultSnapshotClasses],
  kinds: ['VolumeSnapshot'],
  run(snapshot, { neighbours, report }) {
    const { root, unit } = snapshot;
    const [className, source] = [root.at('spec.volumeSnapshotClassName'), root.at('spec.source.persistentVolumeClaimName')];
    if (!className.absent || root.at('status.boundVolumeSnapshotContentName').present || !isDefinite(snapshot, neighbours)) return;
    const claim = neighbours.named(CLAIM, source.string, snapshot.namespace);
    const driver = claim && driverOf(bindingOf(claim, neighbours));
    const [first] = driver ? neighbours.matching(DEFAULT_SNAPSHOT_CLASSES, driver) : [];
    const rivals = driver && first ? rivalsOf(first, DEFAULT_SNAPSHOT_CLASSES, driver, neighbours.around(first)) : [];
    if (!driver || !first || rivals.length === 0) return;
    const classes = [first, ...rivals];
    report(severalDefaultSnapshotClasses, {
      at: source,
      message: `This snapshot names no class, and ${namesOf(classes)} are each a default for ${quoted(driver)}, so it fails. Set volumeSnapshotClassName.`,
      related: marksOf(classes),
      fixes: () => classes.map(({ name = '' }) => ({ title: `Use the snapshot class ${quoted(name)}`, edits: setValue(unit, className, name) })),
    });
  },
};
