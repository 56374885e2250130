// The rows of the Storage view. A row's children are made only when it is opened.
import type { Location } from 'vscode-languageserver-types';
import { classField, sizeField } from '../model/binding-spec';
import { shortened } from '../text/strings';
import { CLAIM } from '../workspace/keys';
import { locateOverride, type Cluster } from '../workspace/whereabouts';
import type { Workspace } from '../workspace/workspace';
import type { InventoryGap } from './gaps';
import { compareNames, type InventoryItem } from './items';
import { groupsOf, sumOf } from './totals';
import { backupText, countOf, fateText, hasBackup, NO_BACKUP, sizeText } from './words';

export type Grouping = 'namespace' | 'class' | 'risk';

export type RowIcon =
  | 'cluster'
  | 'namespace'
  | 'class'
  | 'claim'
  | 'user'
  | 'build'
  | 'safe'
  | 'at-risk'
  | 'unknown'
  | 'backup'
  | 'warning'
  | 'error'
  | 'set-apart';

/** All of its texts are plain. */
export interface StorageRow {
  /** Tells it from its siblings, and stays the same across edits. */
  readonly key: string;
  readonly label: string;
  readonly description?: string | undefined;
  readonly tooltip?: string | undefined;
  readonly icon: RowIcon;
  readonly location?: Location | undefined;
  /** The ids of the builds that its claims come from. */
  readonly builds?: readonly string[];
  readonly state: 'leaf' | 'closed' | 'open';
}

export interface TreeRow extends StorageRow {
  readonly children?: () => TreeRow[];
}

/** A group with more claims starts closed. */
const MAX_SHOWN_OPEN = 12;
const MAX_CHILDREN = 1000;
const MAX_TEXT = 300;

function leaf(icon: RowIcon, label: string, rest: Partial<StorageRow> = {}): TreeRow {
  const tooltip = [label, rest.description].filter(Boolean).join('\n');
  return { key: label, icon, label: shortened(label, MAX_TEXT), tooltip, state: 'leaf', ...rest };
}

const isAtRisk = ({ ifRemoved }: InventoryItem): boolean =>
  ifRemoved?.data === 'lost' || ifRemoved?.data === 'may-be-lost';

function classText(name: string | null): string {
  if (name === null) return 'unknown class';
  return name || 'no class';
}

function detailsOf(item: InventoryItem, workspace: Workspace): TreeRow[] {
  const { object, size, storageClass, usedBy, ifRemoved, backups, findings, build } = item;
  const definition = workspace.locate(object, object.root.keySpan);
  const rows = findings.map(({ severity, message, location }) =>
    leaf(severity === 'error' ? 'error' : 'warning', message, { location }),
  );
  rows.push(
    leaf('claim', `Size: ${size ?? 'unknown'}`, { location: workspace.locate(object, sizeField(object).span) }),
    leaf('class', `Class: ${storageClass === '' ? 'none' : (storageClass ?? 'unknown')}`, {
      description: classField(object).absent ? "the cluster's default" : undefined,
      location: workspace.locate(object, classField(object).span),
    }),
    leaf('user', `Used by: ${usedBy.join(', ') || 'nothing in these files'}`, { location: definition }),
  );
  if (ifRemoved) {
    const label = `If its app is removed: ${fateText(item)}`;
    rows.push(leaf(isAtRisk(item) ? 'at-risk' : 'safe', label, { description: ifRemoved.text, location: definition }));
  }
  for (const { text, location } of backups ?? []) rows.push(leaf('backup', `Backup: ${text}`, { location }));
  if (backups?.length === 0) rows.push(leaf('unknown', `Backup: ${NO_BACKUP}`, { location: definition }));
  if (build) rows.push(leaf('build', `Built by: ${build}`, { location: definition }));
  return rows;
}

function iconOf(item: InventoryItem): RowIcon {
  if (item.findings.some(({ severity }) => severity === 'error')) return 'error';
  if (item.findings.length > 0) return 'warning';
  return isAtRisk(item) && !hasBackup(item) ? 'at-risk' : 'claim';
}

const buildsOf = (claims: readonly InventoryItem[]): string[] => [
  ...new Set(claims.flatMap(({ object }) => object.build?.id ?? [])),
];

function claimRow(item: InventoryItem, workspace: Workspace, withNamespace: boolean): TreeRow {
  const { object, namespace, size, storageClass, ifRemoved, findings, usedBy } = item;
  const name = item.name ?? `(of ${usedBy[0] ?? 'an unknown name'})`;
  const facts = [size ?? 'unknown size', classText(storageClass)];
  if (findings.length > 0) facts.push(countOf(findings.length, 'finding'));
  const tooltip = [
    `${namespace ? `${namespace}/` : ''}${name}: ${facts.join(', ')}`,
    usedBy.length > 0 && `Used by: ${usedBy.join(', ')}`,
    ifRemoved && `If its app is removed: ${fateText(item)}. ${ifRemoved.text}`,
    ifRemoved && `Backup: ${backupText(item)}`,
  ];
  return {
    key: `${namespace}/${name} ${object.build?.id ?? item.uri}`,
    label: shortened(withNamespace && namespace ? `${namespace}/${name}` : name, MAX_TEXT),
    description: shortened(facts.join(' · '), MAX_TEXT),
    tooltip: tooltip.filter(Boolean).join('\n'),
    icon: iconOf(item),
    location: locateOverride(object, workspace) ?? workspace.locate(object, object.root.keySpan),
    builds: buildsOf([item]),
    state: 'closed',
    children: () => detailsOf(item, workspace),
  };
}

function groupRow(icon: RowIcon, label: string, claims: readonly InventoryItem[], children: () => TreeRow[]): TreeRow {
  const description = `${countOf(claims.length, 'claim')} · ${sizeText(sumOf(claims))}`;
  const part = (what: string, some: readonly InventoryItem[]): string[] =>
    some.length > 0 ? [`${what}: ${countOf(some.length, 'claim')}, ${sizeText(sumOf(some))}`] : [];
  const tooltip = [
    `${label}: ${description}`,
    ...part('Lost, or may be, if their apps are removed', claims.filter(isAtRisk)),
    ...part(
      'No backup in these files',
      claims.filter(({ backups }) => backups?.length === 0),
    ),
  ].join('\n');
  const state = claims.length > MAX_SHOWN_OPEN ? 'closed' : 'open';
  return {
    key: label,
    label: shortened(label, MAX_TEXT),
    description,
    tooltip,
    icon,
    builds: buildsOf(claims),
    state,
    children,
  };
}

/** Their order is that of the alphabet, which puts the worst first. */
function riskOf(item: InventoryItem): string {
  if (!isAtRisk(item))
    return hasBackup(item) ? 'Survives its app, backed up' : 'Survives its app, and no backup in these files';
  return hasBackup(item) ? 'May go with its app, backed up' : 'May go with its app, and no backup in these files';
}

const GROUPINGS: Readonly<Record<Grouping, (item: InventoryItem) => { label: string; icon: RowIcon }>> = {
  namespace: ({ namespace }) => ({ label: namespace ?? 'No namespace given', icon: 'namespace' }),
  class: ({ storageClass }) => ({ label: classText(storageClass), icon: 'class' }),
  risk: (item) => ({ label: riskOf(item), icon: isAtRisk(item) && !hasBackup(item) ? 'at-risk' : 'safe' }),
};

const byLabel = (one: TreeRow, other: TreeRow): number => compareNames(one.label, other.label);

function groupRows(claims: readonly InventoryItem[], grouping: Grouping, workspace: Workspace): TreeRow[] {
  const groupOf = GROUPINGS[grouping];
  return groupsOf(claims, (item) => groupOf(item).label)
    .map((group) => {
      const { icon, label } = groupOf(group[0]);
      return groupRow(icon, label, group, () =>
        group.map((item) => claimRow(item, workspace, grouping !== 'namespace')),
      );
    })
    .sort(byLabel);
}

function setApartRow(claims: readonly InventoryItem[], workspace: Workspace): TreeRow {
  return {
    key: 'set apart',
    label: 'Not deployed',
    description: `${countOf(claims.length, 'claim')}, not counted`,
    tooltip: 'Nothing in these files deploys these claims, so no total counts them.',
    icon: 'set-apart',
    state: 'closed',
    children: () => claims.map((item) => claimRow(item, workspace, true)),
  };
}

function gapsRow(gaps: readonly InventoryGap[], workspace: Workspace): TreeRow {
  const start = { line: 0, character: 0 };
  const rowOf = ({ uri, reason }: InventoryGap): TreeRow => {
    const root = workspace.roots.find((one) => uri.startsWith(`${one}/`));
    const path = decodeURIComponent(root === undefined ? uri : uri.slice(root.length + 1));
    const location = workspace.sourceFile(uri) && { uri, range: { start, end: start } };
    return leaf('unknown', path, { description: reason, location });
  };
  return {
    key: 'gaps',
    label: 'May hold more claims',
    description: countOf(gaps.length, 'place'),
    tooltip: 'These could not be read or built in full, so the totals may be too low.',
    icon: 'unknown',
    state: 'closed',
    children: () => gaps.map(rowOf).sort(byLabel),
  };
}

/** The side bar is narrow, so `kubernetes/clusters/east` goes by `clusters/east` if all clusters lie in `kubernetes`. */
function withoutSharedFolders(labels: readonly string[]): readonly string[] {
  const named = labels.filter(Boolean);
  const top = `${named[0]?.split('/')[0]}/`;
  const canLoseTop = (label: string): boolean =>
    label.startsWith(top) && label.split('/').length > 2 && !label.includes('://');
  const isShared = named.length > 0 && named.every(canLoseTop);
  return isShared ? withoutSharedFolders(labels.map((label) => label.slice(top.length))) : labels;
}

function topRows({ items, gaps, workspace }: Inventory, grouping: Grouping): TreeRow[] {
  const claims = items.filter(({ kind }) => kind === CLAIM);
  const setApart = claims.filter(({ isDeployed }) => !isDeployed);
  const clusters = groupsOf(
    claims.filter(({ isDeployed }) => isDeployed),
    ({ cluster }) => cluster.id,
  );
  const rankOf = ({ hasDeployer }: Cluster): number => (hasDeployer ? 0 : 1);
  clusters.sort(
    ([{ cluster: one }], [{ cluster: other }]) => rankOf(one) - rankOf(other) || compareNames(one.label, other.label),
  );
  const isOpen = clusters.length === 1 || claims.length <= MAX_SHOWN_OPEN;
  const labels = withoutSharedFolders(clusters.map(([{ cluster }]) => cluster.label));
  const rows = clusters.map((own, index): TreeRow => {
    const { id } = own[0].cluster;
    const fallback = clusters.length > 1 ? 'Other manifests' : 'All claims';
    const row = groupRow('cluster', labels[index] || fallback, own, () => groupRows(own, grouping, workspace));
    return { ...row, key: `${grouping} ${id}`, state: isOpen ? 'open' : 'closed' };
  });
  if (setApart.length > 0) rows.push(setApartRow(setApart, workspace));
  if (gaps.length > 0) rows.push(gapsRow(gaps, workspace));
  return rows;
}

export interface Inventory {
  readonly workspace: Workspace;
  readonly items: readonly InventoryItem[];
  readonly gaps: readonly InventoryGap[];
}

/** Rows that would share a key are numbered. */
function withUniqueKeys(rows: readonly TreeRow[]): TreeRow[] {
  const counts = new Map<string, number>();
  return rows.map((row) => {
    const count = counts.get(row.key) ?? 0;
    counts.set(row.key, count + 1);
    return { ...row, key: `${row.key} ${count}` };
  });
}

/** The rows below the one that the keys in `path` lead to. */
export function rowsBelow(inventory: Inventory, grouping: Grouping, path: readonly string[]): StorageRow[] {
  let rows = withUniqueKeys(topRows(inventory, grouping));
  for (const key of path) rows = withUniqueKeys(rows.find((row) => row.key === key)?.children?.() ?? []);
  const shown = rows.slice(0, MAX_CHILDREN).map((row) => ({ ...row, children: undefined }));
  const rest = rows.length - shown.length;
  return rest > 0 ? [...shown, leaf('unknown', `and ${rest} more, which kubestow list prints`)] : shown;
}

/** Whether the project has a claim, a claim template or any other storage object. */
export function hasStorage(workspace: Workspace): boolean {
  for (const object of workspace.objects()) if (object.kindSpec && workspace.placeOf(object).inProject) return true;
  return false;
}
