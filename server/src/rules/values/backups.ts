// Backups that an operator can never take.
import { bindingOf, driverOf } from '../../cluster/binding/binder';
import { declarationOf, STAND_IN_KIND } from '../../derive/declarations/declaration';
import { addEntries, replaceValue } from '../../model/edits';
import { templatesOf, type KubeObject } from '../../model/objects';
import { listed, quoted } from '../../text/wording';
import { CLAIM, DEFAULT_SNAPSHOT_CLASSES, mountsOf } from '../../workspace/keys';
import { everyOf, namespacedValues, type IndexKey } from '../../workspace/object-lookup';
import type { RelationCheck, Rule } from '../rule';

const noDefaultSnapshotClass: Rule = {
  code: 'no-default-snapshot-class',
  severity: 'warning',
  summary: "An operator takes snapshots without a class, and none of the driver's snapshot classes is the default.",
  description:
    'The snapshot is never ready, so the backup or replication never finishes. A default StorageClass does not help. Set `volumeSnapshotClassName`, or mark a VolumeSnapshotClass as the default.',
};

const claimNamesStatefulSet: Rule = {
  code: 'claim-names-statefulset',
  severity: 'warning',
  summary: "An operator's resource names a StatefulSet where a claim belongs.",
  description:
    "A StatefulSet's claims are called `<template>-<StatefulSet>-<ordinal>`. No claim has the shorter name, so a backup of it is never taken.",
};

export const snapshotClass: RelationCheck = {
  rules: [noDefaultSnapshotClass],
  kinds: ['VolumeSnapshot'],
  run(snapshot, { lookup, report }) {
    const site = declarationOf(snapshot)?.site;
    const spec = snapshot.root.get('spec');
    if (!site || !spec.get('volumeSnapshotClassName').absent) return;
    const claim = lookup.findUnique(CLAIM, spec.at('source.persistentVolumeClaimName').string, snapshot.namespace);
    const driver = claim && driverOf(bindingOf(claim, lookup));
    if (!driver || lookup.findNearest(DEFAULT_SNAPSHOT_CLASSES, driver).length > 0) return;
    const classes = lookup
      .findNearest(everyOf('VolumeSnapshotClass'), '')
      .filter(({ root }) => root.get('driver').string === driver);
    const mayBeDefault = ({ name, root }: KubeObject): boolean =>
      !name || root.partial || root.at('metadata.annotations').entries.some(({ isPlaceholder }) => isPlaceholder);
    if (classes.length === 0 || classes.some(mayBeDefault)) return;
    const names = [...new Set(classes.map(({ name = '' }) => name))].slice(0, 5);
    report(noDefaultSnapshotClass, {
      at: site,
      message: `No volumeSnapshotClassName is set, and no snapshot class of ${quoted(driver)} is the default, so the snapshot is never ready. Name ${listed(names.map(quoted))}.`,
      related: classes
        .slice(0, 5)
        .map((object) => ({ object, at: object.root, message: 'This class is not marked as the default.' })),
      fixes: () =>
        names.map((name) => ({
          title: `Use the snapshot class ${quoted(name)}`,
          edits: site.parent && addEntries(snapshot.chunk, site.parent, { volumeSnapshotClassName: name }),
        })),
    });
  },
};

const setTemplatesOf = (set: KubeObject): string[] =>
  templatesOf(set).flatMap(({ name, root }) => (root.parent?.key === 'volumeClaimTemplates' && name) || []);

/** The names that are mistaken for those of a StatefulSet's claims. */
const SETS_BY_SHORT_NAME: IndexKey = {
  kinds: ['StatefulSet'],
  valuesOf: (set, namespace) => {
    const templates = set.name ? setTemplatesOf(set) : [];
    const names = templates.flatMap((template) => [set.name ?? '', `${set.name}-0`, `${template}-${set.name}`]);
    return [...new Set(names)].flatMap((name) => namespacedValues(namespace, name));
  },
};

export const claimOfStatefulSet: RelationCheck = {
  rules: [claimNamesStatefulSet],
  kinds: [STAND_IN_KIND],
  run(user, { lookup, report }) {
    const declaration = declarationOf(user);
    for (const at of declaration?.by === 'operator' ? mountsOf(user) : []) {
      const name = at.string ?? '';
      if (lookup.findByName(CLAIM, name, user.namespace).length > 0) continue;
      const [set] = lookup.findNearestIn(SETS_BY_SHORT_NAME, lookup.namespaceOf(user), name);
      // If its own pods mount a claim of that name, there is one in the cluster.
      if (!set || mountsOf(set).some(({ string }) => string === name)) continue;
      const claims = setTemplatesOf(set).map((template) => `${template}-${set.name}-0`);
      report(claimNamesStatefulSet, {
        at,
        message: `No claim ${quoted(name)} is declared, so ${declaration?.label} has nothing to work on. The first pod of the StatefulSet ${quoted(set.name ?? '')} gets ${listed(claims.map(quoted), 'and')}.`,
        related: [{ object: set, at: set.root.at('spec.volumeClaimTemplates'), message: 'The claims come from here.' }],
        fixes: () =>
          claims.map((claim) => ({ title: `Change to ${quoted(claim)}`, edits: replaceValue(user.chunk, at, claim) })),
      });
    }
  },
};
