// The tables of `kubectl get`, plain and wide, and rows that `grep` has left without their header.
import { AGE, readEventRows } from './event-rows';
import type { PastedLine, PrintedObject } from './printed-object';
import type { KubectlCommand } from './prompt';
import { unreadAt, type Reading, type UnreadLine } from './reading';
import type { PastedSection } from './sections';
import { CELL_PATTERNS, TABLE_KINDS, type TableKind } from './table-kinds';

interface Layout {
  readonly table: TableKind;
  readonly columns: readonly string[];
  /** Has one group for each column. */
  readonly row: RegExp;
}

const MAX_COLUMNS = 12;

function layoutOf(header: string): Layout | undefined {
  const all = header
    .replace(/ACCESS MODES|RECLAIM POLICY|NOMINATED NODE|READINESS GATES/g, (words) => words.replace(' ', '_'))
    .trim();
  const names = [...new Set(all.split(/\s+/))];
  const table = TABLE_KINDS.find(({ columns }) => columns.every((column) => names.includes(column)));
  // Any cell of a snapshot after READYTOUSE may be blank, and a node's last cells hold spaces. None of them is needed.
  const last = names.findIndex((name) => name === 'READYTOUSE' || name === 'ROLES');
  const columns = names.slice(0, last < 0 ? MAX_COLUMNS : Math.min(last + 1, MAX_COLUMNS));
  const cells = columns.map((column) => {
    const { pattern = String.raw`\S+`, mayBeBlank } = CELL_PATTERNS[column] ?? {};
    return String.raw`(?:\s+(${pattern})(?!\S))${mayBeBlank ? '?' : ''}`;
  });
  // Any word passes for a snapshot's name, so the age at its end is what tells a row from a sentence.
  const end = names.includes('READYTOUSE') ? String.raw`(?=.*\s${AGE}$)` : '';
  return table && { table, columns, row: new RegExp(`^${cells.join('')}${end}`) };
}

function readRow({ table, columns, row }: Layout, line: PastedLine, namespace?: string): PrintedObject | undefined {
  const cells = row.exec(` ${line.text.trim().replace(/\s+/g, ' ')}`);
  if (!cells) return undefined;
  const cell = (column: string): string | undefined =>
    columns.includes(column) ? (cells[columns.indexOf(column) + 1] ?? '') : undefined;
  return {
    kind: table.kind,
    // The cell may read `storageclass.storage.k8s.io/fast (default)`.
    name: cell('NAME')?.split(' ')[0]?.split('/').at(-1),
    namespace: cell('NAMESPACE') ?? namespace,
    form: 'table',
    at: line,
    fields: table.read({ line, cell }),
  };
}

/** Matches `ledger   Bou`, which is a row that was cut short and not a sentence. */
const ROW_START = /^\s*[a-z\d][\w./-]*(?:$|\s\s|\s[A-Z\d])/;

export function readTable({ lines, command }: PastedSection): Reading {
  const [header, ...rows] = lines.filter(({ text }) => text !== '');
  if (header?.text.includes('LAST SEEN')) return { events: readEventRows(lines, { namespace: command?.namespace }) };
  const layout = layoutOf(header?.text ?? '');
  if (!layout) return { otherLines: rows };
  const objects: PrintedObject[] = [];
  const unread: UnreadLine[] = [];
  const otherLines: PastedLine[] = [];
  for (const line of rows) {
    const object = readRow(layout, line, command?.namespace);
    if (object) objects.push(object);
    else if (ROW_START.test(line.text)) unread.push(unreadAt(line, 'This row is cut off, or does not fit its header.'));
    else otherLines.push(line);
  }
  // People trim long tables, so only the command shows that one is whole. Few clusters have classes enough to trim.
  const isWhole = command ? command.listsAll : layout.table.kind === 'StorageClass' && objects.length > 1;
  const isListed = isWhole && unread.length === 0 && otherLines.length === 0;
  return { objects: objects.map((object) => ({ ...object, isListed })), unread, otherLines };
}

/** Each pattern matches words that only a row of this table has, such as `Bound  pv-1  10Gi  RWO`. */
const HEADERLESS = (
  [
    [/\sR[WO]\S+\s+(?:Retain|Delete|Recycle)\s/, 'NAME CAPACITY ACCESS MODES RECLAIM POLICY STATUS CLAIM'],
    [
      /\s(?:Bound|Lost|Pending|Terminating)\s.*\s(?:R[WO][OX]\S*|<unset>)\s/,
      'NAME STATUS VOLUME CAPACITY ACCESS MODES STORAGECLASS',
    ],
    [/\sPending\s+[a-z\d][\w.-]*\s+\d\w{1,6}$/, 'NAME STATUS VOLUME CAPACITY STORAGECLASS AGE'],
    [/\bcsi-[\da-f]{64}\s/, 'NAME ATTACHER PV NODE ATTACHED'],
  ] as const
).map(([sign, header]) => ({ sign, layouts: [layoutOf(header), layoutOf(`NAMESPACE ${header}`)] }));
const MAX_ROW_LENGTH = 1000;

export function readLoneRow(line: PastedLine, command: KubectlCommand | undefined): PrintedObject | undefined {
  if (line.text.length > MAX_ROW_LENGTH) return undefined;
  const layouts = HEADERLESS.find(({ sign }) => sign.test(line.text))?.layouts ?? [];
  return layouts.map((layout) => layout && readRow(layout, line, command?.namespace)).find(Boolean);
}
