// What a row of `kubectl get` says of each kind.
import { claimRefIn, DEFAULT_CLASS_ANNOTATION, stateIn } from './described-storage';
import { AGE } from './event-rows';
import { accessModesIn, shownText } from './outline';
import { implied, Shown, wholeMap, type PartialMap, type PastedLine } from './printed-object';

export interface TableRow {
  readonly line: PastedLine;
  /** Empty for a blank cell, and undefined for a column that the table does not have. */
  readonly cell: (column: string) => string | undefined;
}

export interface TableKind {
  readonly kind: string;
  /** The columns by which its header is known. */
  readonly columns: readonly string[];
  readonly read: (row: TableRow) => PartialMap;
}

const SIZE = String.raw`\d[\d.]{0,20}(?:[KMGTPE]i|[kMGTPE])?`;
const NAME = String.raw`[a-z\d][\w.-]*`;

/**
 * What each column holds. Cells are told apart by these and not by their position, since people edit names and browsers
 * drop spaces. A cell of a column that is not listed is any one word.
 */
export const CELL_PATTERNS: Readonly<Record<string, { pattern: string; mayBeBlank?: true }>> = {
  NAME: { pattern: String.raw`\S+(?: \(default\))?` },
  STATUS: { pattern: String.raw`[A-Z]\S*` },
  VOLUME: { pattern: String.raw`\S+(?=\s+${SIZE}\s)`, mayBeBlank: true },
  CAPACITY: { pattern: SIZE, mayBeBlank: true },
  ACCESS_MODES: { pattern: 'R[WOXPR,]+', mayBeBlank: true },
  STORAGECLASS: { pattern: NAME, mayBeBlank: true },
  RECLAIM_POLICY: { pattern: 'Retain|Delete|Recycle' },
  CLAIM: { pattern: String.raw`[^\s/]+/\S+`, mayBeBlank: true },
  REASON: { pattern: String.raw`[A-Z]\w+`, mayBeBlank: true },
  PV: { pattern: String.raw`\S+`, mayBeBlank: true },
  ATTACHED: { pattern: 'true|false' },
  READY: { pattern: String.raw`\d+/\d+` },
  RESTARTS: { pattern: String.raw`\d+(?: \(${AGE} ago\))?` },
  READYTOUSE: { pattern: 'true|false', mayBeBlank: true },
  AGE: { pattern: String.raw`${AGE}|\d{4}-\S+Z` },
};

function shown({ line, cell }: TableRow, column: string): Shown | undefined {
  const text = cell(column);
  return text === undefined ? undefined : shownText(text, line);
}

function flag({ line, cell }: TableRow, column: string): Shown | undefined {
  const text = cell(column);
  return text === undefined ? undefined : new Shown(text === 'true', line);
}

function claimRow(row: TableRow): PartialMap {
  const { line, cell } = row;
  const { phase, deletionTimestamp } = stateIn(cell('STATUS') ?? '', line);
  const accessModes = accessModesIn(cell('ACCESS_MODES'), line);
  return {
    metadata: { deletionTimestamp },
    spec: {
      // A blank class may be `""` or no class at all, so it stays unknown.
      storageClassName: cell('STORAGECLASS') ? shown(row, 'STORAGECLASS') : undefined,
      volumeName: shown(row, 'VOLUME'),
      volumeMode: shown(row, 'VOLUMEMODE'),
      accessModes,
    },
    status: {
      phase: phase ?? (accessModes && implied('Bound', line)),
      capacity: accessModes && { storage: shown(row, 'CAPACITY') },
      accessModes,
    },
  };
}

function volumeRow(row: TableRow): PartialMap {
  const { line, cell } = row;
  const { phase, deletionTimestamp } = stateIn(cell('STATUS') ?? '', line);
  return {
    metadata: { deletionTimestamp },
    spec: {
      capacity: { storage: shown(row, 'CAPACITY') },
      accessModes: accessModesIn(cell('ACCESS_MODES'), line),
      persistentVolumeReclaimPolicy: shown(row, 'RECLAIM_POLICY'),
      claimRef: claimRefIn(cell('CLAIM') ?? '', line),
      storageClassName: shown(row, 'STORAGECLASS'),
      volumeMode: shown(row, 'VOLUMEMODE'),
    },
    status: { phase, reason: shown(row, 'REASON') },
  };
}

function classRow(row: TableRow): PartialMap {
  const mark = row.cell('NAME')?.endsWith('(default)') ? new Shown('true', row.line) : undefined;
  return {
    metadata: { annotations: wholeMap({ [DEFAULT_CLASS_ANNOTATION]: mark }) },
    provisioner: shown(row, 'PROVISIONER'),
    reclaimPolicy: shown(row, 'RECLAIMPOLICY'),
    volumeBindingMode: shown(row, 'VOLUMEBINDINGMODE'),
    allowVolumeExpansion: flag(row, 'ALLOWVOLUMEEXPANSION'),
  };
}

const attachmentRow = (row: TableRow): PartialMap => ({
  spec: {
    attacher: shown(row, 'ATTACHER'),
    nodeName: shown(row, 'NODE'),
    source: { persistentVolumeName: shown(row, 'PV') },
  },
  status: { attached: flag(row, 'ATTACHED') },
});

/** A pod's STATUS is its phase or the reason why a container waits, as in `ContainerCreating` and `Init:0/2`. */
function podRow(row: TableRow): PartialMap {
  const { line, cell } = row;
  const status = cell('STATUS') ?? '';
  const isStarting = /^(?:ContainerCreating|Init:0\/\d+)$/.test(status);
  const hasEnded = status === 'Completed' || status === 'Evicted';
  const otherPhase = hasEnded ? 'Succeeded' : 'Running';
  const phase = isStarting || status === 'Pending' ? 'Pending' : otherPhase;
  return {
    metadata: { deletionTimestamp: stateIn(status, line).deletionTimestamp },
    spec: { nodeName: shown(row, 'NODE') },
    status: {
      phase: new Shown(phase, line, phase !== status),
      containerStatuses: isStarting
        ? [{ state: { waiting: { reason: implied('ContainerCreating', line) } } }]
        : undefined,
    },
  };
}

function nodeRow({ line, cell }: TableRow): PartialMap {
  const states = cell('STATUS')?.split(',') ?? [];
  const ready = { type: implied('Ready', line), status: new Shown(states.includes('Ready') ? 'True' : 'False', line) };
  return {
    spec: { unschedulable: new Shown(states.includes('SchedulingDisabled'), line) },
    status: { conditions: [ready] },
  };
}

/** READYTOUSE is blank until a controller has written a status. */
const snapshotRow = (row: TableRow): PartialMap => ({
  spec: {},
  status: row.cell('READYTOUSE') ? { readyToUse: flag(row, 'READYTOUSE') } : implied(null, row.line),
});

export const TABLE_KINDS: readonly TableKind[] = [
  { kind: 'PersistentVolumeClaim', columns: ['STATUS', 'VOLUME', 'CAPACITY'], read: claimRow },
  { kind: 'PersistentVolume', columns: ['RECLAIM_POLICY', 'STATUS', 'CLAIM'], read: volumeRow },
  { kind: 'StorageClass', columns: ['PROVISIONER'], read: classRow },
  { kind: 'VolumeAttachment', columns: ['ATTACHER', 'ATTACHED'], read: attachmentRow },
  { kind: 'Pod', columns: ['READY', 'STATUS', 'RESTARTS'], read: podRow },
  { kind: 'Node', columns: ['STATUS', 'ROLES'], read: nodeRow },
  { kind: 'VolumeSnapshot', columns: ['READYTOUSE', 'SOURCEPVC'], read: snapshotRow },
  { kind: 'VolumeSnapshotContent', columns: ['READYTOUSE', 'VOLUMESNAPSHOT'], read: snapshotRow },
];
