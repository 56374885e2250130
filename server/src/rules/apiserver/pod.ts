// How a pod's containers use its volumes. The rest of a workload is not Kubestow's subject.
import type { Field } from '../../model/field';
import { podSpecOf, type KubeObject } from '../../model/objects';
import { containersOf, ownVolumesOf, setTemplatesOf } from '../../model/pod-wiring';
import { nearest } from '../../text/spelling';
import { listed, quoted } from '../../text/wording';
import { WORKLOAD_KINDS } from '../../workspace/keys';
import type { Check, Rule } from '../rule';
import { conflictingFields, FIELD_RULES, invalidValue, missingField } from './codes';
import { checkDecoding, checkSpelling, checkVolumes, sourcesOf } from './pod-volumes';
import { unknownField } from './stray-keys';
import { Validator } from './validator';

const undefinedVolume: Rule = {
  code: 'undefined-volume',
  severity: 'error',
  summary: 'A mount or a device names no volume of its pod.',
  description:
    "The name must be that of an entry of `volumes` or, in a StatefulSet, of `volumeClaimTemplates`. It is not the claim's name.",
};

const MOUNT_KEYS = ['name', 'mountPath', 'subPath', 'subPathExpr', 'readOnly', 'recursiveReadOnly', 'mountPropagation'];
const MAX_NAMED_VOLUMES = 8;

/** By name: the entry of `volumes`, or undefined for a claim template. */
type Volumes = ReadonlyMap<string, Field | undefined>;

/** A patch that nothing marks as one still shows by what it lacks. */
function looksLikePatch(workload: KubeObject): boolean {
  const needsSelector = ['Deployment', 'StatefulSet', 'DaemonSet', 'ReplicaSet'].includes(workload.kind);
  const lacksSelector = needsSelector && !workload.root.at('spec.selector').present;
  return (
    !workload.build && (lacksSelector || containersOf(workload).some((container) => !container.get('image').present))
  );
}

/** Undefined where the pod may have others. */
function allVolumesOf(workload: KubeObject): Volumes | undefined {
  const lists = [podSpecOf(workload).get('volumes'), workload.root.at('spec.volumeClaimTemplates')];
  const named = [
    ...ownVolumesOf(workload).map((volume) => [volume.get('name').string, volume] as const),
    ...setTemplatesOf(workload).map((template) => [template.at('metadata.name').string, undefined] as const),
  ];
  const isKnown = lists.every((list) => list.absent || (list.node?.type === 'list' && !list.partial));
  if (!isKnown || named.some(([name]) => !name) || looksLikePatch(workload)) return undefined;
  return new Map(named.map(([name = '', volume]) => [name, volume]));
}

function checkName(at: Field, volumes: Volumes | undefined, validator: Validator): void {
  validator.required(at);
  const name = at.string;
  if (!name || !volumes || volumes.has(name)) return;
  const names = [...volumes.keys()];
  const ofClaim = names.find((other) => volumes.get(other)?.at('persistentVolumeClaim.claimName').string === name);
  const meant = ofClaim ?? nearest(name, names);
  const has =
    names.length > 0 && names.length <= MAX_NAMED_VOLUMES
      ? `It has ${listed(names.map(quoted), 'and')}.`
      : 'Add it to volumes.';
  validator.report(undefinedVolume, {
    at,
    message: `The pod has no volume named ${quoted(name)}. ${meant ? `Did you mean ${quoted(meant)}?` : has}`,
    fixes: () => (meant ? [{ ...validator.replacement(at, meant), preferred: true }] : []),
  });
}

function checkMount(mount: Field, validator: Validator): void {
  checkSpelling(mount, MOUNT_KEYS, validator);
  validator.required(mount.get('mountPath'));
  const subPath = mount.get('subPath');
  const expression = mount.get('subPathExpr');
  for (const path of [subPath, expression]) {
    if (path.string?.startsWith('/'))
      validator.invalid(path, 'must be relative to the volume: leave out the first "/"');
    else validator.noBacksteps(path);
  }
  const isSet = ({ node, string }: Field): boolean =>
    Boolean(string) || (node?.type === 'scalar' && node.source.includes('$('));
  if (isSet(subPath) && isSet(expression) && validator.hasNoTemplateBranches)
    validator.report(conflictingFields, {
      at: expression,
      on: 'key',
      message: 'A mount takes subPath or subPathExpr, not both.',
    });
}

function checkDevice(device: Field, volumes: Volumes | undefined, validator: Validator): void {
  checkSpelling(device, ['name', 'devicePath'], validator);
  validator.required(device.get('devicePath'));
  validator.noBacksteps(device.get('devicePath'));
  const at = device.get('name');
  const volume = volumes?.get(at.string ?? '');
  if (!volume || volume.get('persistentVolumeClaim').present || volume.get('ephemeral').present) return;
  const [source] = sourcesOf(volume);
  if (!source && volume.entries.length > 1) return;
  const message = `Only a claim or an ephemeral volume can be a block device, and ${quoted(at.string ?? '')} is ${source?.name ?? 'emptyDir'}. Use volumeMounts.`;
  validator.report(invalidValue, { at, message });
}

/** These give a pod access to its volumes, and only the pod's own securityContext has them. */
const GROUP_KEYS = ['fsGroup', 'fsGroupChangePolicy', 'supplementalGroups'];

function checkGroups(container: Field, validator: Validator): void {
  for (const at of container.get('securityContext').entries.filter(({ name }) => GROUP_KEYS.includes(name))) {
    const message = `A container's securityContext has no field ${at.name}. Put it in the pod's securityContext, beside containers.`;
    validator.report(unknownField, { at, on: 'key', message });
  }
}

function checkContainer(container: Field, volumes: Volumes | undefined, validator: Validator): void {
  const mounts = container.get('volumeMounts').items;
  const devices = container.get('volumeDevices').items;
  const known = (uses: readonly Field[], key: string): Field[] =>
    uses.map((use) => use.get(key)).filter(({ string }) => string);
  checkGroups(container, validator);
  for (const mount of mounts) checkMount(mount, validator);
  for (const device of devices) checkDevice(device, volumes, validator);
  for (const use of [...mounts, ...devices]) checkName(use.get('name'), volumes, validator);
  validator.unique(known(mounts, 'mountPath'), 'mountPath');
  validator.unique(known(devices, 'devicePath'), 'devicePath');
  validator.unique(known(devices, 'name'), 'device');

  const clashes = [
    [
      'name',
      'name',
      'is in both volumeMounts and volumeDevices. A Block volume is a device, and a Filesystem volume a mount',
    ],
    ['mountPath', 'devicePath', 'is both a mountPath and a devicePath. Give each its own path'],
  ] as const;
  for (const [mountKey, deviceKey, why] of validator.hasNoTemplateBranches ? clashes : []) {
    const mounted = new Set(known(mounts, mountKey).map(({ string }) => string));
    for (const at of known(devices, deviceKey).filter(({ string }) => mounted.has(string)))
      validator.report(conflictingFields, { at, message: `${quoted(at.string ?? '')} ${why}.` });
  }
}

export const pod: Check = {
  rules: [undefinedVolume, ...FIELD_RULES],
  kinds: WORKLOAD_KINDS,
  run(workload, context) {
    // Only the storage of a chart's or an operator's pod is known.
    if (workload.declaredBy) return;
    const mayLack = looksLikePatch(workload);
    const validator = new Validator(workload, {
      ...context,
      report: (rule, finding) => (mayLack && rule === missingField ? undefined : context.report(rule, finding)),
    });
    for (const volume of podSpecOf(workload).get('volumes').items) checkDecoding(volume, validator);
    checkVolumes(ownVolumesOf(workload), validator);
    const volumes = allVolumesOf(workload);
    for (const container of containersOf(workload)) checkContainer(container, volumes, validator);
  },
};
