// The report on a whole dump, as plain data for the command line and the editor.
import type { Field } from '../model/field';
import type { KubeObject } from '../model/objects';
import { unreadIn } from '../model/unread';
import type { FileView } from '../workspace/view';
import { canBeExplained } from './analyse';
import { isSuperseded } from './dump';
import { regardingOf } from './events';
import type { NextAction, StatusIssue, Evidence, Explanation, State, Step } from './explanation';
import { isCutOff, isOnlyMentioned, isPrinted } from './fields';
import { kindsNotRead } from './not-read';
import { titleOf, truncate } from './words';

/** Lines count from 1. */
export interface ReportPlace {
  readonly uri: string;
  readonly line: number;
}

export interface ReportedEvidence extends ReportPlace {
  /** Such as `PersistentVolume pv-db`. Missing for the object that is being explained. */
  readonly object?: string;
  readonly path: string;
  readonly value: string;
}

export interface ReportedProblem {
  readonly code: string;
  readonly summary: string;
  readonly cause: string;
  readonly evidence: readonly ReportedEvidence[];
  readonly steps: readonly Step[];
  readonly next: readonly NextAction[];
}

export interface ReportedSubject extends ReportPlace {
  readonly kind: string;
  readonly namespace?: string;
  readonly name?: string;
  /** Such as `PersistentVolumeClaim shop/db`. */
  readonly title: string;
}

export interface ReportedObject extends ReportedSubject {
  readonly state: State;
  readonly summary: string;
  readonly problems: readonly ReportedProblem[];
  /** The pods, claims, volumes and attachments that these problems hold up. They have no entry of their own. */
  readonly affected: readonly ReportedSubject[];
}

export interface StatusReport {
  /** One for each incident, headed by the object that shows its cause. The stuck ones first, then the waiting, each in the order of their files. */
  readonly troubled: readonly ReportedObject[];
  readonly healthy: readonly ReportedObject[];
  /** How many claims, volumes, attachments and snapshots have no status to go by. */
  readonly withoutStatus: number;
  /** What could not be read, so that it does not pass for healthy. */
  readonly unread: readonly (ReportPlace & { readonly message: string })[];
  /** What the input cannot show, and how to get it. */
  readonly notes: readonly NextAction[];
  /** The counts as a sentence. */
  readonly summary: string;
}

export type Explainer = (file: FileView, object: KubeObject) => Explanation | undefined;

interface Entry {
  readonly file: FileView;
  readonly object: KubeObject;
  readonly explanation: Explanation;
  readonly affected: Set<KubeObject>;
}

const CHAIN_ORDER = ['Pod', 'PersistentVolumeClaim', 'PersistentVolume', 'VolumeAttachment'];

function valueOf(field: Field): string | undefined {
  if (field.node?.type === 'scalar') return field.present ? truncate(field.node.source, 1000) : undefined;
  return field.strings.length > 0 ? truncate(field.strings.slice(0, 10).join(', '), 1000) : undefined;
}

function placeOf(file: FileView, { object, at }: Evidence): ReportPlace {
  const location = file.workspace.locate(object, at.keySpan);
  return { uri: location?.uri ?? file.uri, line: (location?.range.start.line ?? 0) + 1 };
}

function reportProblem(file: FileView, subject: KubeObject, issue: StatusIssue): ReportedProblem {
  const { rule, headline, cause, steps = [], next, at, evidence = [] } = issue;
  const lines = new Map<string, ReportedEvidence>();
  for (const item of [{ object: subject, at }, ...evidence]) {
    const value = item && valueOf(item.at);
    if (!item || value === undefined) continue;
    const object = item.object === subject ? undefined : titleOf(item.object);
    lines.set(`${object} ${item.at.path}`, { ...placeOf(file, item), object, path: item.at.path, value });
  }
  return { code: rule.code, summary: headline, cause, evidence: [...lines.values()], steps, next };
}

function reportSubject(file: FileView, object: KubeObject): ReportedSubject {
  // A printed Event has no name of its own.
  const named = object.kind === 'Event' && isPrinted(object) ? regardingOf(object) : object;
  const { kind, namespace, name } = named;
  return { ...placeOf(file, { object, at: object.root }), kind, namespace, name, title: titleOf(named) };
}

function reportEntry({ file, object, explanation: { state, headline, issues }, affected }: Entry): ReportedObject {
  const chain = [...affected].sort((a, b) => CHAIN_ORDER.indexOf(a.kind) - CHAIN_ORDER.indexOf(b.kind));
  return {
    ...reportSubject(file, object),
    state,
    summary: headline,
    problems: issues.map((issue) => reportProblem(file, object, issue)),
    affected: chain.map((other) => reportSubject(file, other)),
  };
}

/** Gathers objects under the one that shows their cause. */
class Incidents {
  readonly entries = new Map<KubeObject | string, Entry>();

  constructor(private readonly explain: Explainer) {}

  /** Returns the entries that tell of the object. The cause may be in a file that was not asked about. */
  add(file: FileView, object: KubeObject, explanation: Explanation): Entry[] {
    const { issues, causes } = explanation;
    const own = issues.length > 0 || causes.length === 0 ? [this.entryFor(file, object, explanation)] : [];
    const others = causes.flatMap((cause) => {
      const found = this.explain(file, cause.object);
      // An issue is dropped only for a weightier one, so following causes comes to an end.
      if (!found) return [];
      return found.issues.includes(cause.issue)
        ? this.entryFor(file, cause.object, found)
        : this.add(file, cause.object, found);
    });
    for (const entry of [...own, ...others]) if (entry.object !== object) entry.affected.add(object);
    return [...own, ...others];
  }

  private entryFor(file: FileView, object: KubeObject, explanation: Explanation): Entry {
    const keys = explanation.issues.map(({ incident }) => incident);
    const key = keys.length > 0 && keys.every(Boolean) ? keys.join('\n') : object;
    const entry = this.entries.get(key) ?? { file, object, explanation, affected: new Set() };
    this.entries.set(key, entry);
    return entry;
  }
}

/** `nothing` is said where there is nothing to count. */
export function summaryOf(
  report: Omit<StatusReport, 'summary'>,
  nothing = 'There is no claim, volume, attachment or snapshot here.',
): string {
  const { withoutStatus } = report;
  const objects = [...report.troubled, ...report.healthy];
  const unread = report.unread.length;
  const count = (wanted: State): string | false => {
    const entries = objects.filter(({ state }) => state === wanted);
    const more = new Set(
      entries.flatMap(({ affected }) => affected.map(({ uri, line, title }) => `${uri} ${line} ${title}`)),
    ).size;
    const held = more > 0 ? ` (holding up ${more} more ${more === 1 ? 'object' : 'objects'})` : '';
    return (entries.length > 0 || wanted === 'healthy') && `${entries.length} ${wanted}${held}`;
  };
  if (objects.length + withoutStatus + unread === 0) return nothing;
  const rest = [withoutStatus > 0 && `${withoutStatus} without a status`, unread > 0 && `${unread} unreadable`];
  return `${[count('stuck'), count('waiting'), count('healthy'), ...rest].filter(Boolean).join(', ')}.`;
}

export function reportOn(files: readonly FileView[], explain: Explainer): StatusReport {
  const incidents = new Incidents(explain);
  let withoutStatus = 0;
  for (const file of files) {
    for (const written of file.sourceFile.objects.filter(canBeExplained)) {
      const object = file.workspace.applied(written);
      if (isSuperseded(object, file.lookup)) continue;
      const explanation = explain(file, object);
      // What is cut off or only mentioned may have trouble that does not show.
      if (explanation?.state === 'healthy' && (isCutOff(object) || isOnlyMentioned(object))) continue;
      if (explanation) incidents.add(file, object, explanation);
      else if (object.role === 'storage') withoutStatus++;
    }
  }
  const order = new Map(files.map(({ uri }, index) => [uri, index]));
  const rankOf = ({ uri }: ReportPlace): number => order.get(uri) ?? files.length;
  const objects = [...incidents.entries.values()]
    .map(reportEntry)
    .sort((a, b) => rankOf(a) - rankOf(b) || a.line - b.line);
  const inState = (wanted: State): ReportedObject[] => objects.filter(({ state }) => state === wanted);
  const unread = files.flatMap(({ uri, sourceFile }) =>
    unreadIn(sourceFile).map(({ range, message }) => ({ uri, line: range.start.line + 1, message })),
  );
  const notRead = files.flatMap(({ uri, sourceFile }) => kindsNotRead(sourceFile).map((kind) => ({ ...kind, uri })));
  const forbidden = notRead
    .filter(({ reason }) => reason === 'forbidden')
    .map(({ uri, line, resource }) => ({ uri, line, message: `Not read: ${resource}, which this user may not list.` }));
  const notInstalled = notRead.flatMap(({ resource, reason }) => (reason === 'not installed' ? resource : []));
  const report = {
    troubled: [...inState('stuck'), ...inState('waiting')],
    healthy: inState('healthy'),
    withoutStatus,
    unread: [...unread, ...forbidden],
    notes:
      notInstalled.length > 0
        ? [{ text: `Not read, because they are not installed: ${notInstalled.join(', ')}.` }]
        : [],
  };
  return { ...report, summary: summaryOf(report) };
}
