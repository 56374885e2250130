import { isPatch } from '../../model/certainty';
import type { Field } from '../../model/field';
import { isMergeDirective, podSpecOf, type KubeObject } from '../../model/objects';
import { containersOf } from '../../model/pod-wiring';
import { WORKLOAD_KINDS } from '../../workspace/keys';
import { KINDS } from '../../catalog/structure';
import type { Check, Rule } from '../rule';

const missingMergeKey: Rule = {
  code: 'missing-merge-key',
  severity: 'warning',
  summary: 'A list item lacks the key by which patches find it.',
  description:
    'A strategic merge patch matches conditions by `type`, owners by `uid`, mounts by `mountPath`, devices by `devicePath`, and volumes, containers and drivers by `name`. ' +
    '`kubectl patch` refuses an item without that key. Often a stray dash has split one item into several.',
};

type KeyedList = readonly [list: Field, key: string];

function keyedLists(object: KubeObject): KeyedList[] {
  const { root, kind, role, kindSpec } = object;
  // Outside a patch the server requires all the other keys.
  const conditions: KeyedList[] =
    kind === 'PersistentVolumeClaim' && !object.owner ? [[root.at('status.conditions'), 'type']] : [];
  // A custom resource takes no strategic merge, and claim templates are replaced as a whole.
  if (!isPatch(object) || kindSpec?.custom || object.owner) return conditions;
  const owners: KeyedList = [root.at('metadata.ownerReferences'), 'uid'];
  if (role !== 'workload') return [...conditions, owners, [root.at('spec.drivers'), 'name']];
  return [
    owners,
    ...['volumes', 'containers', 'initContainers'].map((key): KeyedList => [podSpecOf(object).get(key), 'name']),
    ...containersOf(object).flatMap((container): KeyedList[] => [
      [container.get('volumeMounts'), 'mountPath'],
      [container.get('volumeDevices'), 'devicePath'],
    ]),
  ];
}

export const mergeKeys: Check = {
  rules: [missingMergeKey],
  kinds: [...KINDS.keys(), ...WORKLOAD_KINDS],
  run(object, { report }) {
    if (object.chunk.template === 'structure') return;
    for (const [list, key] of keyedLists(object)) {
      const isReplaced = [list.parent, ...list.items].some((map) => map?.get('$patch').string === 'replace');
      for (const [index, at] of isReplaced ? [] : list.items.entries()) {
        const names = at.entries.filter(({ name }) => !isMergeDirective(name));
        if (names.length === 0 || at.get(key).present || names.some(({ entry }) => entry?.placeholder)) continue;
        const isSplit = index > 0 && names.every(({ name }) => !list.item(index - 1).get(name).node);
        const effect = isPatch(object) ? 'kubectl patch refuses it' : 'no controller or patch can find it';
        const advice = isSplit ? 'If it is part of the item above, replace its dash with a space.' : `Add ${key}.`;
        report(missingMergeKey, {
          at,
          on: 'key',
          message: `This item of ${list.name} has no ${key}, so ${effect}. ${advice}`,
        });
      }
    }
  },
};
