// Kopiur, whose SnapshotPolicy says what to copy, and whose SnapshotSchedule says when.
import type { Field } from '../../model/field';
import type { KubeObject } from '../../model/objects';
import { RELATED } from '../../model/related-kinds';
import { readLabels } from '../../model/selector';
import { relatedByName, relatedKey } from '../../workspace/keys';
import type { ObjectLookup } from '../../workspace/object-lookup';
import {
  allOf,
  anyOf,
  backupBy,
  backupIf,
  IF_SELECTED,
  IF_STARTED,
  isOn,
  labelsOfClaim,
  not,
  notPaused,
  selects,
  type Backup,
  type BackupSubject,
  type Verdict,
} from './backup';

const selectorsIn = (policy: Field): Field[] =>
  policy
    .at('spec.sources')
    .items.map((source) => source.get('pvcSelector'))
    .filter(({ present }) => present);

function namespacesOf(selector: Field, own: string): string[] {
  const named = selector.at('namespaceSelector.matchNames');
  return named.items.length > 0 ? named.strings : [own];
}

const NAMING_POLICIES = relatedByName(RELATED.kopiurPolicy, (root) =>
  root.at('spec.sources').items.map((source) => source.at('pvc.name')),
);
const SELECTING_POLICIES = relatedKey(RELATED.kopiurPolicy, ({ root }, namespace) => [
  ...new Set(selectorsIn(root).flatMap((selector) => namespacesOf(selector, namespace))),
]);
const NAMING_SCHEDULES = relatedByName(RELATED.kopiurSchedule, (root) => [root.at('spec.policyRef.name')]);
const SELECTING_SCHEDULES = relatedKey(RELATED.kopiurSchedule, ({ root }, namespace) =>
  root.at('spec.policySelector').present ? [namespace] : [],
);

function isScheduled(policy: KubeObject, lookup: ObjectLookup): boolean {
  const namespace = lookup.namespaceOf(policy);
  const labels = readLabels(policy.root.at('metadata.labels'));
  const schedules = [
    ...lookup.findInCluster(NAMING_SCHEDULES, `${namespace}/${policy.name}`),
    ...lookup
      .findInCluster(SELECTING_SCHEDULES, namespace)
      .filter(({ root }) => selects([root.at('spec.policySelector')], labels)),
  ];
  return schedules.some(({ root }) => not(isOn(root.at('spec.schedule.suspend'))));
}

export function kopiurBackups({ claim, name, namespace, lookup }: BackupSubject): Backup[] {
  const naming = lookup.findInCluster(NAMING_POLICIES, `${namespace}/${name}`);
  const isSelectedBy = (policy: KubeObject): Verdict =>
    anyOf(
      selectorsIn(policy.root).map((selector) =>
        allOf([
          namespacesOf(selector, lookup.namespaceOf(policy)).includes(namespace),
          selects([selector.get('labelSelector')], labelsOfClaim(claim)),
        ]),
      ),
    );
  return [...new Set([...naming, ...lookup.findInCluster(SELECTING_POLICIES, namespace)])].flatMap((policy) =>
    backupIf(backupBy('Kopiur', policy), [
      notPaused(policy.root.at('spec.suspend')),
      [naming.includes(policy) || isSelectedBy(policy), IF_SELECTED],
      [isScheduled(policy, lookup) || undefined, IF_STARTED],
    ]),
  );
}
