import { replaceValue, setValue } from '../../model/edits';
import type { KubeObject } from '../../model/objects';
import { bindingOf, driverOf } from '../../cluster/binding/binder';
import { CLAIM, DEFAULT_CLASSES, DEFAULT_SNAPSHOT_CLASSES, defaultMarkOf } from '../../workspace/keys';
import type { RelationCheck, FindingInput, Rule } from '../rule';
import { quoted } from '../../text/wording';
import { isFullyKnown, conflictingObjects, namesInConflict } from './conflicts';

const severalDefaultClasses: Rule = {
  code: 'several-default-classes',
  severity: 'warning',
  summary: 'More than one StorageClass is marked as the default.',
  description:
    'A claim that names no class gets whichever of them was created last; before 1.26 it is refused. Keep the mark on one.',
};

const severalDefaultSnapshotClasses: Rule = {
  code: 'several-default-snapshot-classes',
  severity: 'warning',
  summary: 'A snapshot names no class, and its driver has more than one default.',
  description: 'The snapshot fails. Name a class in `volumeSnapshotClassName`, or keep one default for each driver.',
};

const NEWEST_WINS_SINCE = 26;
const CLOUDS = [/\baws\b/, /\b(?:gce|gke)\b/, /\bazure\b/, /\bvsphere\b/];

const cloudOf = ({ root }: KubeObject): RegExp | undefined =>
  CLOUDS.find((cloud) => cloud.test(root.get('provisioner').string ?? ''));
const namesOf = (classes: readonly KubeObject[]): string =>
  namesInConflict(classes.map(({ name = '' }) => quoted(name)));
const marksOf = (classes: readonly KubeObject[]): FindingInput['related'] =>
  classes.map((object) => ({
    object,
    at: defaultMarkOf(object) ?? object.root,
    message: 'This class is marked as a default.',
  }));

export const defaultClasses: RelationCheck = {
  rules: [severalDefaultClasses],
  kinds: ['StorageClass'],
  run(storageClass, { lookup, release, report }) {
    const at = defaultMarkOf(storageClass);
    if (!at) return;
    // Classes for two different clouds, each in a file of its own, are there to choose from.
    const isAlternative = (other: KubeObject): boolean =>
      lookup.lookupFrom(other) !== lookup && new Set([cloudOf(storageClass), cloudOf(other), undefined]).size === 3;
    const others = conflictingObjects(storageClass, DEFAULT_CLASSES, '', lookup).filter(
      (other) => !isAlternative(other),
    );
    if (others.length === 0) return;
    const effect = release >= NEWEST_WINS_SINCE ? 'gets whichever was created last' : 'is refused';
    report(severalDefaultClasses, {
      at,
      on: 'key',
      message: `${namesOf([storageClass, ...others])} are each marked as the default class, so a claim that names none ${effect}. Keep one default.`,
      related: marksOf(others),
      fixes: () => [{ title: 'Stop this class being a default', edits: replaceValue(storageClass.chunk, at, 'false') }],
    });
  },
};

export const defaultSnapshotClasses: RelationCheck = {
  rules: [severalDefaultSnapshotClasses],
  kinds: ['VolumeSnapshot'],
  run(snapshot, { lookup, report }) {
    const { root, chunk } = snapshot;
    const className = root.at('spec.volumeSnapshotClassName');
    const source = root.at('spec.source.persistentVolumeClaimName');
    if (!className.absent || root.at('status.boundVolumeSnapshotContentName').present || !isFullyKnown(snapshot))
      return;
    const claim = lookup.findUnique(CLAIM, source.string, snapshot.namespace);
    const driver = claim && driverOf(bindingOf(claim, lookup));
    const [first] = driver ? lookup.findNearest(DEFAULT_SNAPSHOT_CLASSES, driver) : [];
    const others =
      driver && first ? conflictingObjects(first, DEFAULT_SNAPSHOT_CLASSES, driver, lookup.lookupFrom(first)) : [];
    if (!driver || !first || others.length === 0) return;
    const classes = [first, ...others];
    report(severalDefaultSnapshotClasses, {
      at: source,
      message: `This snapshot names no class, and ${namesOf(classes)} are each a default for ${quoted(driver)}, so it fails. Set volumeSnapshotClassName.`,
      related: marksOf(classes),
      fixes: () =>
        classes.map(({ name = '' }) => ({
          title: `Use the snapshot class ${quoted(name)}`,
          edits: setValue(chunk, className, name),
        })),
    });
  },
};
