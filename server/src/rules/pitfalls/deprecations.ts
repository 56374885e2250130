// What the server accepts with a warning of its own, because it is on the way out.
import { replaceKey, replaceValue } from '../../model/edits';
import type { Field } from '../../model/field';
import type { Check, Fix, Rule } from '../rule';

const deprecatedRecycle: Rule = {
  code: 'deprecated-reclaim-policy',
  severity: 'warning',
  dependsOnRelease: true,
  summary: 'The reclaim policy Recycle is deprecated.',
  description:
    'It erases the files and offers the volume again, and works only for NFS and hostPath. Use `Retain`, which keeps the data when the claim is deleted.',
};

const deprecatedLabel: Rule = {
  code: 'deprecated-node-label',
  severity: 'warning',
  dependsOnRelease: true,
  summary: 'A selector uses a deprecated node label.',
  description:
    'Nodes may stop carrying the label, and the selector then matches none. The message names its successor.',
};

const volume: Check = {
  rules: [deprecatedRecycle],
  kinds: ['PersistentVolume'],
  run({ root, chunk }, { report }) {
    const spec = root.get('spec');
    const at = spec.get('persistentVolumeReclaimPolicy');
    if (at.string !== 'Recycle') return;
    const message =
      'The reclaim policy Recycle is deprecated. Use Retain, which keeps the data when the claim is deleted.';
    report(deprecatedRecycle, {
      at,
      message,
      fixes: () => [{ title: 'Change to Retain', edits: replaceValue(chunk, at, 'Retain') }],
    });
  },
};

const NODE_LABELS = new Map(
  Object.entries({
    'beta.kubernetes.io/arch': 'kubernetes.io/arch',
    'beta.kubernetes.io/os': 'kubernetes.io/os',
    'beta.kubernetes.io/instance-type': 'node.kubernetes.io/instance-type',
    'failure-domain.beta.kubernetes.io/region': 'topology.kubernetes.io/region',
    'failure-domain.beta.kubernetes.io/zone': 'topology.kubernetes.io/zone',
    'node-role.kubernetes.io/master': 'node-role.kubernetes.io/control-plane',
  }),
);

const nodeLabels: Check = {
  rules: [deprecatedLabel],
  kinds: ['PersistentVolume', 'StorageClass', 'CSIStorageCapacity'],
  run({ root, chunk }, { report }) {
    const warn = (at: Field, on: 'key' | 'value'): void => {
      const label = on === 'key' ? at.name : (at.string ?? '');
      const successor = NODE_LABELS.get(label);
      if (!successor) return;
      const fixes = (): Fix[] => [
        { title: `Change to ${successor}`, edits: (on === 'key' ? replaceKey : replaceValue)(chunk, at, successor) },
      ];
      report(deprecatedLabel, { at, on, message: `The node label ${label} is deprecated. Use ${successor}.`, fixes });
    };
    const expressions = [
      ...root
        .at('spec.nodeAffinity.required.nodeSelectorTerms')
        .items.flatMap((term) => term.get('matchExpressions').items),
      ...root.get('allowedTopologies').items.flatMap((term) => term.get('matchLabelExpressions').items),
      ...root.at('nodeTopology.matchExpressions').items,
    ];
    for (const expression of expressions) warn(expression.get('key'), 'value');
    for (const label of root.at('nodeTopology.matchLabels').entries) warn(label, 'key');
  },
};

export const deprecations: readonly Check[] = [volume, nodeLabels];
