import { relative, sep } from 'node:path';
import { Option, type Command } from 'commander';
import { stringify } from 'csv-stringify/sync';
import { pathOfUri } from '../node/disk';
import { gapsIn, listStorage, totalsByClass, widthOf, type InventoryItem } from '../service';
import { cannotRead, readWhatCanBeRead, type InputOptions } from './inputs';
import { EXIT, note, paint, print, printable, toJson } from './terminal';

type ListedItem = InventoryItem & { readonly file: string };

const KEYS = ['kind', 'namespace', 'name', 'size', 'storageClass', 'accessModes', 'usedBy', 'file', 'line'] as const;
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
const counted = (count: number, noun: string): string => `${count} ${noun}${count === 1 ? '' : 's'}`;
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

function cellsOf(item: ListedItem): string[] {
  const { kind, namespace, name, size, storageClass, accessModes, usedBy, file, line, build } = item;
  const source = `${file}:${line}${build === undefined || file.includes(`${build}/`) ? '' : ` (${build})`}`;
  if (kind === 'StorageClass')
    return [short(kind), '-', name ?? '?', '-', '-', '-', counted(usedBy.length, 'claim'), source];
  const more = usedBy.length > MAX_NAMED_USERS ? ` and ${usedBy.length - MAX_NAMED_USERS} more` : '';
  const users = usedBy.slice(0, MAX_NAMED_USERS).join(', ') + more;
  const modes = accessModes?.map(short).join(',') ?? '?';
  return [
    short(kind),
    namespace ?? '-',
    name ?? '?',
    size ?? '?',
    className(storageClass),
    modes,
    users || '-',
    source,
  ];
}

function asText(items: readonly ListedItem[]): string {
  if (items.length === 0) return 'These files declare no claim, volume or class.';
  const totals = totalsByClass(items).map(({ storageClass, claims, size, unknownSizes }) => [
    className(storageClass),
    String(claims),
    unknownSizes > 0 ? `${size}, and ${unknownSizes} of unknown size` : size,
  ]);
  const heading = ['KIND', 'NAMESPACE', 'NAME', 'SIZE', 'CLASS', 'MODES', 'USED BY', 'SOURCE'];
  const all = table([heading, ...items.map(cellsOf)]);
  return totals.length > 0 ? `${all}\n\n${table([['CLASS', 'CLAIMS', 'TOTAL'], ...totals])}` : all;
}

function asCsv(items: readonly ListedItem[]): string {
  const cell = (value: ListedItem[(typeof KEYS)[number]]): string => printable([value ?? ''].flat().join(' '));
  // A spreadsheet also runs a formula that follows blanks, which the library's own escape lets pass.
  const inert = (text: string): string => (/^\s+[=+\-@]/.test(text) ? `'${text}` : text);
  const records = items.map((item) => KEYS.map((key) => inert(cell(item[key]))));
  return stringify([[...KEYS], ...records], { escape_formulas: true, quoted_match: /;/, eof: false });
}

const FORMATS = {
  text: asText,
  json: (items: readonly ListedItem[]): string =>
    toJson(items.map((item) => Object.fromEntries(KEYS.map((key) => [key, item[key]])))),
  csv: asCsv,
};

async function list(paths: readonly string[], options: InputOptions & { format: keyof typeof FORMATS }): Promise<void> {
  const { service, inputs, unread } = await readWhatCanBeRead(paths.length > 0 ? paths : ['.'], options);
  const names = new Map(inputs.map(({ name, file }) => [file.uri, name]));
  const nameOf = (uri: string): string => names.get(uri) ?? relative('.', pathOfUri(uri)).replaceAll(sep, '/');
  const items = listStorage(service.snapshot, [...names.keys()]);
  print(FORMATS[options.format](items.map((item) => ({ ...item, file: nameOf(item.uri) }))));
  for (const gap of gapsIn(service.snapshot, [...names.keys()]))
    note(`${nameOf(gap.uri)} ${gap.reason}, so the list may be incomplete.`);
  for (const input of unread) note(`kubestow: ${cannotRead(input)}`);
  if (unread.length > 0) process.exitCode = EXIT.usage;
}

export function addListCommand(program: Command): void {
  program
    .command('list')
    .description('list every claim, volume and class that the files declare, as they are built')
    .argument('[paths...]', 'files, folders, globs, or - for standard input (default: the current folder)')
    .addOption(new Option('--format <format>', 'what to print').choices(Object.keys(FORMATS)).default('text'))
    .option('--config <file>', 'the configuration to use in place of the nearest .kubestow.yaml')
    .action(list);
}
