import { relative, sep } from 'node:path';
import { Option, type Command } from 'commander';
import { stringify } from 'csv-stringify/sync';
import { pathOfUri } from '../node/disk';
import {
  backupText,
  countOf,
  fateText,
  finishInSlices,
  gapsIn,
  hasBackup,
  listStorage,
  sizeText,
  sumOf,
  totalsOf,
  widthOf,
  type InventoryItem,
  type Total,
} from '../service';
import { GROUPS_FOR } from '../project/cluster';
import { addClusterOptions, noteKindsNotRead, readClusterInput, type ClusterOptions } from './cluster';
import { cannotRead, readWhatCanBeRead, type InputOptions } from './inputs';
import { EXIT, note, paint, print, printable, toJson } from './terminal';

type ListedItem = InventoryItem & { readonly file: string };
type Cell = string | number | boolean | null | readonly string[];

interface ListOptions extends InputOptions, ClusterOptions {
  readonly format: 'text' | 'json' | 'csv';
  readonly totals?: boolean;
}

const SHORT_WORDS = new Map(
  Object.entries({
    PersistentVolumeClaim: 'claim',
    PersistentVolume: 'volume',
    StorageClass: 'class',
    ReadWriteOnce: 'RWO',
    ReadOnlyMany: 'ROX',
    ReadWriteMany: 'RWX',
    ReadWriteOncePod: 'RWOP',
  }),
);
const MAX_NAMED_USERS = 3;

const short = (word: string): string => SHORT_WORDS.get(word) ?? word;
const className = (name: string | null): string => (name === '' ? '(none)' : (name ?? '?'));

function table([heading = [], ...rows]: readonly (readonly string[])[]): string {
  const lines = [heading, ...rows].map((cells) => cells.map(printable));
  const widths = heading.map((_, column) =>
    lines.reduce((most, cells) => Math.max(most, widthOf(cells[column] ?? '')), 0),
  );
  const padded = (cell: string, column: number): string => cell + ' '.repeat((widths[column] ?? 0) - widthOf(cell));
  const [first = '', ...rest] = lines.map((cells) => cells.map(padded).join('  ').trimEnd());
  return [paint('bold', first), ...rest].join('\n');
}

function usersText({ kind, usedBy }: ListedItem): string {
  if (kind === 'StorageClass') return countOf(usedBy.length, 'claim');
  const more = usedBy.length > MAX_NAMED_USERS ? ` and ${usedBy.length - MAX_NAMED_USERS} more` : '';
  return usedBy.slice(0, MAX_NAMED_USERS).join(', ') + more || '-';
}

const unlessClass = ({ kind }: ListedItem, text: string): string => (kind === 'StorageClass' ? '-' : text);
const codesOf = ({ findings }: ListedItem): string[] => [...new Set(findings.map(({ code }) => code))];

/** A column that is null in every row is left out. */
const COLUMNS: Readonly<Record<string, (item: ListedItem) => string | null>> = {
  KIND: ({ kind }) => short(kind),
  NAMESPACE: ({ namespace }) => namespace ?? '-',
  NAME: ({ name }) => name ?? '?',
  SIZE: (item) => unlessClass(item, item.size ?? '?'),
  CLASS: (item) => unlessClass(item, className(item.storageClass)),
  MODES: (item) => unlessClass(item, item.accessModes?.map(short).join(',') ?? '?'),
  'USED BY': usersText,
  'IF REMOVED': fateText,
  BACKUP: backupText,
  FINDINGS: (item) => codesOf(item).join(',') || null,
  CLUSTER: ({ cluster: { label }, build, isDeployed }) => (isDeployed && label !== build && label) || null,
  BUILD: ({ build }) => build,
  SOURCE: ({ file, line }) => `${file}:${line}`,
};

function itemTable(items: readonly ListedItem[]): string {
  const columns = Object.entries(COLUMNS).filter(([, cellOf]) => items.some((item) => cellOf(item) !== null));
  const rows = items.map((item) => columns.map(([, cellOf]) => cellOf(item) ?? '-'));
  return table([columns.map(([heading]) => heading), ...rows]);
}

function totalTables(totals: readonly Total[]): string[] {
  const hasClusters = totals.some(({ cluster }) => cluster !== null);
  const tableBy = (by: Total['by'], nameOf?: (name: string | null) => string): string => {
    const rows = totals
      .filter((total) => total.by === by)
      .map((total) => [
        ...(hasClusters ? [total.cluster ?? '-'] : []),
        ...(nameOf ? [nameOf(total.name)] : []),
        String(total.claims),
        sizeText(total),
      ]);
    return table([
      [...(hasClusters ? ['CLUSTER'] : []), ...(nameOf ? [by.toUpperCase()] : []), 'CLAIMS', 'TOTAL'],
      ...rows,
    ]);
  };
  if (totals.length === 0) return [];
  return [tableBy('cluster'), tableBy('namespace', (name) => name ?? '-'), tableBy('class', className)];
}

function asText(items: readonly ListedItem[], onlyTotals: boolean): string {
  if (items.length === 0) return 'No claim, volume or class was found.';
  const totals = totalTables(totalsOf(items));
  if (onlyTotals) return totals.join('\n\n') || 'These files deploy no claim.';
  const deployed = items.filter(({ isDeployed }) => isDeployed);
  const setApart = items.filter(({ isDeployed }) => !isDeployed);
  const parts = [
    deployed.length > 0 && itemTable(deployed),
    setApart.length > 0 &&
      `Nothing in these files deploys the following, so no total counts them:\n${itemTable(setApart)}`,
    ...totals,
  ];
  return parts.filter(Boolean).join('\n\n');
}

/** The keys of JSON and the columns of CSV. Scripts rely on their order, so a new one goes at the end. */
const ITEM_KEYS: Readonly<Record<string, (item: ListedItem) => Cell>> = {
  kind: ({ kind }) => kind,
  namespace: ({ namespace }) => namespace,
  name: ({ name }) => name,
  size: ({ size }) => size,
  storageClass: ({ storageClass }) => storageClass,
  accessModes: ({ accessModes }) => accessModes,
  usedBy: ({ usedBy }) => usedBy,
  file: ({ file }) => file,
  line: ({ line }) => line,
  build: ({ build }) => build,
  cluster: ({ cluster, isDeployed }) => (isDeployed && cluster.label) || null,
  deployed: ({ isDeployed }) => isDeployed,
  bytes: (item) => sumOf([item]).bytes || null,
  ifRemoved: ({ ifRemoved }) => ifRemoved?.data ?? null,
  ifRemovedReason: ({ ifRemoved }) => ifRemoved?.text ?? null,
  backup: backupText,
  hasBackup: (item) => hasBackup(item) || null,
  findings: codesOf,
};

const TOTAL_KEYS = ['by', 'cluster', 'name', 'claims', 'size', 'bytes', 'unknownSizes'] as const;

function asCsv(keys: readonly string[], rows: readonly (readonly Cell[])[]): string {
  const cell = (value: Cell): string => printable([value ?? ''].flat().join(' '));
  // A spreadsheet also runs a formula that follows blanks, which the library's own escape lets pass.
  const inert = (text: string): string => (/^\s+[=+\-@]/.test(text) ? `'${text}` : text);
  const records = rows.map((row) => row.map((value) => inert(cell(value))));
  return stringify([keys, ...records], { escape_formulas: true, quoted_match: /;/, eof: false });
}

function formatted(items: readonly ListedItem[], { format, totals = false }: ListOptions): string {
  if (format === 'text') return asText(items, totals);
  const keys = totals ? TOTAL_KEYS : Object.keys(ITEM_KEYS);
  const rows = totals
    ? totalsOf(items).map((total) => TOTAL_KEYS.map((key) => total[key]))
    : items.map((item) => Object.values(ITEM_KEYS).map((cellOf) => cellOf(item)));
  if (format === 'csv') return asCsv(keys, rows);
  return toJson(rows.map((row) => Object.fromEntries(keys.map((key, column) => [key, row[column]]))));
}

async function list(paths: readonly string[], options: ListOptions): Promise<void> {
  const { service, inputs, unread } = options.cluster
    ? await readClusterInput(paths, options, GROUPS_FOR.list)
    : await readWhatCanBeRead(paths.length > 0 ? paths : ['.'], options);
  const names = new Map(inputs.map(({ name, file }) => [file.uri, name]));
  const nameOf = (uri: string): string => names.get(uri) ?? relative('.', pathOfUri(uri)).replaceAll(sep, '/');
  const source = { workspace: service.snapshot, diagnose: (uri: string) => service.diagnose(service.view(uri)) };
  const listed = await finishInSlices(listStorage(source, [...names.keys()]));
  const items = listed.map((item) => ({ ...item, file: nameOf(item.uri) }));
  print(formatted(items, options));
  for (const { file } of inputs) noteKindsNotRead(file.sourceFile);
  const gaps = await finishInSlices(gapsIn(service.snapshot, [...names.keys()]));
  // The charts that are not at hand have been named already, in one note.
  for (const { uri, reason } of gaps.filter(({ isChart }) => !isChart))
    note(`${nameOf(uri)} ${reason}, so the list may be incomplete.`);
  for (const input of unread) note(`kubestow: ${cannotRead(input)}`);
  if (unread.length > 0) process.exitCode = EXIT.usage;
}

export function addListCommand(program: Command): void {
  const command = program
    .command('list')
    .description('list every claim, volume and class that the files declare, as they are built')
    .argument('[paths...]', 'files, folders, globs, or - for standard input (default: the current folder)')
    .addOption(new Option('--format <format>', 'what to print').choices(['text', 'json', 'csv']).default('text'))
    .option('--totals', 'print only the totals, by cluster, namespace and class')
    .option('--config <file>', 'the configuration to use in place of the nearest .kubestow.yaml')
    .action(list);
  addClusterOptions(command, 'list what the cluster has, read with kubectl get, in place of files');
}
