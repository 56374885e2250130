// Events as `kubectl describe`, `kubectl get events` and `kubectl events` print them.
import { LIMITS } from '../../text/limits';
import type { PrintedIdentity, PastedLine, SourceLine } from './printed-object';
import { kindOfResource } from './prompt';

export interface PrintedEvent {
  readonly at: SourceLine;
  readonly reason: string;
  readonly message: string;
  /** Seconds since it last happened, where the text tells. */
  readonly age?: number;
  /** Seconds from its first time to its last, where the text tells. */
  readonly repeatedFor?: number;
  readonly regarding: PrintedIdentity;
}

export const AGE = String.raw`(?:(?:\d{1,5}[ydhms]){1,2}|<unknown>|<invalid>)`;
const LAST_SEEN = String.raw`(?<age>${AGE})(?: \(x\d+ over (?<since>${AGE})\))?`;
/** Matches `Warning  FailedMount  2m (x4 over 9m)  kubelet  MountVolume.SetUp failed`. */
const DESCRIBED_ROW = new RegExp(String.raw`^(?:Normal|Warning)\s+(?<reason>\w+)\s+${LAST_SEEN}\s+(?<rest>.*)`);
/** Matches `shop  2m  Warning  FailedMount  pod/web-0  MountVolume.SetUp failed`. */
const LISTED_ROW = new RegExp(
  String.raw`^(?:(?<namespace>[a-z\d-]{1,63})\s+)?${LAST_SEEN}\s+(?:Normal|Warning)\s+(?<reason>\w+)\s+(?<resource>[\w.]+)/(?<name>\S+)\s+(?<message>.*)`,
);
/** Matches `9m  2m  4  kubelet, node-a  Warning  FailedMount  MountVolume.SetUp failed`, as kubectl wrote it before 1.8. */
const OLD_ROW = new RegExp(
  String.raw`^(?<since>${AGE})\s+(?<age>${AGE})\s+\d+\s.{1,400}?\s(?:Normal|Warning)\s+(?<reason>\w+)\s+(?<message>.*)`,
);
/** Matches `kubelet, node-a ` and `external-resizer ebs.csi.aws.com `, where a browser has made one space of many. */
const SOURCE = /^(?:\S+, |external-resizer )?\S+ /;
const SECONDS: Record<string, number> = { s: 1, m: 60, h: 3600, d: 86_400, y: 31_536_000 };

const cellsOf = (content: string): Partial<Record<string, string>> | undefined =>
  (DESCRIBED_ROW.exec(content) ?? LISTED_ROW.exec(content) ?? OLD_ROW.exec(content))?.groups;

export const isEventRow = (content: string): boolean => cellsOf(content) !== undefined;

function secondsIn(age = ''): number | undefined {
  const parts = [...age.matchAll(/(\d+)([ydhms])/g)].map(
    ([, count, unit = '']) => Number(count) * (SECONDS[unit] ?? 0),
  );
  return parts.length > 0 ? parts.reduce((sum, part) => sum + part) : undefined;
}

const KINDS_BY_REASON: readonly (readonly [RegExp, string])[] = [
  [/Snapshot/, 'VolumeSnapshot'],
  [/^VolumeFailed(?:Delete|Recycle)$/, 'PersistentVolume'],
  [/^(?:Failed|Successful)Create$/, 'StatefulSet'],
  [
    /Provisioning|^WaitFor|^Claim|^FailedBinding$|^VolumeMismatch$|Resiz|Expanding|^VolumeModify|^VolumeCondition/,
    'PersistentVolumeClaim',
  ],
];

/** The kind of object that gets Events with this reason. */
export function kindReporting(reason: string, message: string): string {
  if (message.startsWith('ephemeral volume ')) return 'Pod';
  return KINDS_BY_REASON.find(([pattern]) => pattern.test(reason))?.[1] ?? 'Pod';
}

/** Stands for the uid of an object that the text does not name. */
export const unnamedAt = ({ uri, line }: SourceLine): string => `${uri}:${line}`;

/** A source is one word, or two as in `kubelet, node-a`. */
function withoutSource(rest: string, row: string): string {
  const gap = /\s\s+|\t/.exec(rest);
  if (gap && /^\S+(?: \S+)?$/.test(rest.slice(0, gap.index))) return rest.slice(gap.index + gap[0].length);
  // In a table that keeps its gaps, the source may be blank.
  return /\s\s|\t/.test(row) && !/^\S*(?:controller|scheduler|kubelet,?) /.test(rest) ? rest : rest.replace(SOURCE, '');
}

function readRow(line: PastedLine, owner: Partial<PrintedIdentity>, header: string): PrintedEvent | undefined {
  const content = line.text.trim();
  const { reason, age, since, rest = '', message: own = '', resource, name, namespace } = cellsOf(content) ?? {};
  if (!reason) return undefined;
  const lastSeen = secondsIn(age);
  const firstSeen = secondsIn(since);
  const event = { at: line, reason, age: lastSeen, repeatedFor: firstSeen && firstSeen - (lastSeen ?? 0) };
  if (!resource) {
    const message = own || withoutSource(rest, content);
    return { ...event, message, regarding: { ...owner, kind: owner.kind ?? kindReporting(reason, message) } };
  }
  // The wide table has columns on both sides of the message.
  const isWide = header.includes('FIRST SEEN');
  const message = isWide ? line.text.slice(header.indexOf('MESSAGE'), header.indexOf('FIRST SEEN')).trim() : own;
  const kind = kindOfResource(resource) ?? resource;
  return { ...event, message, regarding: { kind, name, namespace: namespace ?? owner.namespace } };
}

/** `owner` is what is known of the object whose Events these are. A line that is no row continues the message above. */
export function readEventRows(lines: readonly PastedLine[], owner: Partial<PrintedIdentity>): PrintedEvent[] {
  const rows: { event: PrintedEvent; more: string[] }[] = [];
  for (const line of lines) {
    const event = readRow(line, owner, lines[0]?.text ?? '');
    if (event) rows.push({ event, more: [] });
    else rows.at(-1)?.more.push(line.text.trim());
  }
  return rows.map(({ event, more }) => ({
    ...event,
    message: [event.message, ...more].join('\n').trim().slice(0, LIMITS.printedLineLength),
  }));
}
