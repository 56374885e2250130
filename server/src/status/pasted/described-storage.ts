// The descriptions of claims, volumes, classes and CSINodes, and of the kinds that kubectl describes field by field.
import { VOLUME_SOURCES } from '../../catalog/kinds';
import { accessModesIn, itemNamed, pairsOf, shownValue, valuesOf, type DescribedItem } from './outline';
import { implied, Shown, wholeMap, type PartialMap, type PastedLine, type PrintedValue } from './printed-object';

export const DEFAULT_CLASS_ANNOTATION = 'storageclass.kubernetes.io/is-default-class';

/** kubectl prints `Terminating` in place of the phase of a deleted object. */
export function stateIn(status: string, line: PastedLine): { phase?: Shown; deletionTimestamp: Shown } {
  return status.startsWith('Terminating')
    ? { deletionTimestamp: new Shown(status, line) }
    : { phase: new Shown(status, line), deletionTimestamp: new Shown(null, line) };
}

/** Reads `shop/ledger`. */
export function claimRefIn(text: string, line: PastedLine): PrintedValue {
  const [namespace = '', name] = text.split('/');
  return name ? { namespace: new Shown(namespace, line), name: new Shown(name, line) } : new Shown(null, line);
}

export function describedState(items: readonly DescribedItem[]): { phase?: Shown; metadata: PartialMap } {
  const status = itemNamed(items, 'Status');
  const finalizers = itemNamed(items, 'Finalizers');
  const state = status && stateIn(status.value, status.line);
  return {
    phase: state?.phase,
    metadata: {
      labels: pairsOf(itemNamed(items, 'Labels')),
      annotations: pairsOf(itemNamed(items, 'Annotations')),
      finalizers:
        finalizers && (finalizers.value.match(/[^\s[\]]+/g) ?? []).map((name) => new Shown(name, finalizers.line)),
      deletionTimestamp: state?.deletionTimestamp,
    },
  };
}

/** Matches `Resizing  True  Mon, 01 Jan 0001 00:00:00 +0000  Thu, 31 Dec 2026 20:23:06 +0000  Reason  The message`. */
const CLAIM_CONDITION =
  /^(\w+)\s+(True|False|Unknown)(?:\s+\w{3}, [\w :]{20} [+-]\d{4}){0,2}(?:\s+\w+(?=\s\s))?\s*(.*)/;

export function conditionsIn(item: DescribedItem | undefined): PrintedValue[] | undefined {
  return item?.children.flatMap(({ line }) => {
    const [, type, status = '', message] = CLAIM_CONDITION.exec(line.text.trim()) ?? [];
    if (!type) return [];
    const text = message ? new Shown(message, line) : undefined;
    return [{ type: new Shown(type, line), status: new Shown(status, line), message: text }];
  });
}

function modesOf(items: readonly DescribedItem[]): Shown[] | undefined {
  const item = itemNamed(items, 'Access Modes');
  return item && accessModesIn(item.value, item.line);
}

/** A blank class may be `""` or no class at all, so it stays unknown. */
function classOf(items: readonly DescribedItem[]): Shown | undefined {
  const item = itemNamed(items, 'StorageClass');
  return item?.value ? shownValue(item) : undefined;
}

export function describedClaim(items: readonly DescribedItem[]): PartialMap {
  const value = (label: string): Shown | undefined => shownValue(itemNamed(items, label));
  const { phase, metadata } = describedState(items);
  const source = itemNamed(items, 'DataSource')?.children;
  const capacity = value('Capacity');
  const hasCapacity = capacity && capacity.value !== null && capacity.value !== '0';
  return {
    metadata,
    spec: {
      storageClassName: classOf(items),
      volumeName: value('Volume'),
      volumeMode: value('VolumeMode'),
      accessModes: modesOf(items),
      dataSource: source && {
        apiGroup: shownValue(itemNamed(source, 'APIGroup')),
        kind: shownValue(itemNamed(source, 'Kind')),
        name: shownValue(itemNamed(source, 'Name')),
      },
    },
    status: {
      phase: phase ?? (hasCapacity ? implied('Bound', capacity.at) : undefined),
      capacity: hasCapacity ? { storage: capacity } : undefined,
      accessModes: modesOf(items),
      conditions: conditionsIn(itemNamed(items, 'Conditions')),
    },
  };
}

const OPERATORS = ['In', 'NotIn', 'Exists', 'DoesNotExist', 'Gt', 'Lt'];

/** Reads lines such as `topology.kubernetes.io/zone in [a, b]`. A class's terms have no operator. */
function requirementsOf(term: DescribedItem, hasOperator: boolean): PrintedValue[] {
  return valuesOf(term).map((line) => {
    const [, key = '', word, values] = /^(\S+) (\w+)(?: \[(.*)\])?/.exec(line.text) ?? [];
    const operator = OPERATORS.find((known) => known.toLowerCase() === word);
    return wholeMap({
      key: new Shown(key, line),
      operator: hasOperator && operator ? implied(operator, line) : undefined,
      values: values?.split(', ').map((value) => new Shown(value, line)),
    });
  });
}

function nodeAffinityOf(item: DescribedItem | undefined): PrintedValue | undefined {
  const terms = itemNamed(item?.children, 'Required Terms')?.children;
  if (!terms) return item?.value === '<none>' ? shownValue(item) : undefined;
  const nodeSelectorTerms = terms.map((term) => wholeMap({ matchExpressions: requirementsOf(term, true) }));
  return wholeMap({ required: wholeMap({ nodeSelectorTerms }) });
}

/** The source of a volume, from lines such as `Type: NFS (an NFS mount that lasts the lifetime of a pod)`. */
export function volumeSourceIn(items: readonly DescribedItem[] | undefined): PartialMap {
  const type = itemNamed(items, 'Type')?.value.split(' ')[0]?.toLowerCase();
  const key = VOLUME_SOURCES.find((source) => source.toLowerCase() === type);
  const driver = shownValue(itemNamed(items, 'Driver'));
  return key ? { [key]: { driver, volumeHandle: shownValue(itemNamed(items, 'VolumeHandle')) } } : {};
}

export function describedVolume(items: readonly DescribedItem[]): PartialMap {
  const value = (label: string): Shown | undefined => shownValue(itemNamed(items, label));
  const { phase, metadata } = describedState(items);
  const claim = itemNamed(items, 'Claim');
  return {
    metadata,
    spec: {
      storageClassName: value('StorageClass'),
      claimRef: claim && claimRefIn(claim.value, claim.line),
      persistentVolumeReclaimPolicy: value('Reclaim Policy'),
      accessModes: modesOf(items),
      volumeMode: value('VolumeMode'),
      capacity: { storage: value('Capacity') },
      nodeAffinity: nodeAffinityOf(itemNamed(items, 'Node Affinity')),
      ...volumeSourceIn(itemNamed(items, 'Source')?.children),
    },
    status: { phase, message: value('Message') },
  };
}

export function describedClass(items: readonly DescribedItem[]): PartialMap {
  const isDefault = itemNamed(items, 'IsDefaultClass');
  const expands = itemNamed(items, 'AllowVolumeExpansion');
  const topologies = itemNamed(items, 'AllowedTopologies')?.children;
  const mark = isDefault?.value === 'Yes' ? new Shown('true', isDefault.line) : undefined;
  return {
    metadata: { annotations: wholeMap({ [DEFAULT_CLASS_ANNOTATION]: mark }) },
    provisioner: shownValue(itemNamed(items, 'Provisioner')),
    reclaimPolicy: shownValue(itemNamed(items, 'ReclaimPolicy')),
    volumeBindingMode: shownValue(itemNamed(items, 'VolumeBindingMode')),
    allowVolumeExpansion: expands && new Shown(expands.value === 'True', expands.line),
    allowedTopologies: topologies?.map((term) => wholeMap({ matchLabelExpressions: requirementsOf(term, false) })),
  };
}

export function describedCsiNode(items: readonly DescribedItem[]): PartialMap {
  const drivers = itemNamed(itemNamed(items, 'Spec')?.children, 'Drivers')?.children ?? [];
  const read = ({ label, line, children }: DescribedItem): PartialMap => {
    const count = itemNamed(itemNamed(children, 'Allocatables')?.children, 'Count');
    return {
      name: new Shown(label, line),
      allocatable: count && { count: new Shown(Number(count.value), count.line) },
    };
  };
  return { spec: { drivers: itemNamed(items, 'Events') && drivers.map(read) } };
}

/** Undoes kubectl's spelling of a field: `Persistent Volume Name` is `persistentVolumeName`, and `UID` is `uid`. */
const keyOf = (label: string): string => label.replace(/^[A-Z]+/, (start) => start.toLowerCase()).replaceAll(' ', '');

function fieldValue({ label, value, line, children }: DescribedItem, isCut: boolean): PrintedValue {
  if (value === 'true' || value === 'false') return new Shown(value === 'true', line);
  if (label === 'Error Code') return new Shown(Number(value), line);
  if (value !== '' || children.length === 0) return new Shown(['', '<nil>'].includes(value) ? null : value, line);
  if (children.every((child) => child.label === '')) return children.map((child) => new Shown(child.value, child.line));
  const fields = Object.fromEntries(children.map((child) => [keyOf(child.label), fieldValue(child, isCut)]));
  return isCut ? fields : wholeMap(fields);
}

/** Attachments, snapshots and their contents. kubectl prints every field of these. */
export function describedFields(items: readonly DescribedItem[]): PartialMap {
  const metadata = itemNamed(items, 'Metadata');
  const events = itemNamed(items, 'Events');
  const section = (item: DescribedItem | undefined): PrintedValue | undefined => item && fieldValue(item, !events);
  const own = (label: string): PrintedValue | undefined => section(itemNamed(metadata?.children, label));
  return {
    metadata: metadata && {
      uid: own('UID'),
      deletionTimestamp: own('Deletion Timestamp') ?? new Shown(null, metadata.line),
      finalizers: own('Finalizers') ?? [],
    },
    spec: section(itemNamed(items, 'Spec')),
    status: section(itemNamed(items, 'Status')) ?? (events && implied(null, events.line)),
  };
}
