// The report on a whole dump, as plain data for the command line and the editor.
import type { Field } from '../model/field';
import type { KubeObject } from '../model/objects';
import type { FileView } from '../workspace/view';
import { canBeExplained, explanationOf } from './explain';
import type { Action, StatusIssue, Evidence, Explanation, State, Step } from './explanation';
import { brief } from './words';

/** Lines count from 1. */
export interface Place {
  readonly uri: string;
  readonly line: number;
}

export interface ReportedEvidence extends Place {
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
  readonly next: readonly Action[];
}

export interface ReportedObject extends Place {
  readonly kind: string;
  readonly namespace?: string;
  readonly name?: string;
  /** Such as `PersistentVolumeClaim shop/db`. */
  readonly title: string;
  readonly state: State;
  readonly summary: string;
  readonly problems: readonly ReportedProblem[];
}

export interface StatusReport {
  /** The stuck ones first, then the waiting, each in the order of their files. */
  readonly troubled: readonly ReportedObject[];
  readonly healthy: readonly ReportedObject[];
  /** How many claims, volumes, attachments and snapshots have no status to go by. */
  readonly withoutStatus: number;
  /** What could not be read, so that it does not pass for healthy. */
  readonly unread: readonly (Place & { readonly message: string })[];
  /** The counts as a sentence. */
  readonly summary: string;
}

function titleOf({ kind, namespace, name }: KubeObject): string {
  return name ? `${kind} ${brief(namespace ? `${namespace}/${name}` : name, 320)}` : kind;
}

function valueOf(field: Field): string | undefined {
  if (field.node?.type === 'scalar') return field.present ? brief(field.node.source, 1000) : undefined;
  return field.strings.length > 0 ? brief(field.strings.slice(0, 10).join(', '), 1000) : undefined;
}

function placeOf(file: FileView, { object, at }: Evidence): Place {
  const location = file.workspace.locate(object, at.keySpan);
  return { uri: location?.uri ?? file.uri, line: (location?.range.start.line ?? 0) + 1 };
}

function reportProblem(file: FileView, subject: KubeObject, issue: StatusIssue): ReportedProblem {
  const { code, headline, cause, steps = [], next, at, evidence = [] } = issue;
  const lines = new Map<string, ReportedEvidence>();
  for (const item of [{ object: subject, at }, ...evidence]) {
    const value = item && valueOf(item.at);
    if (!item || value === undefined) continue;
    const object = item.object === subject ? undefined : titleOf(item.object);
    lines.set(`${object} ${item.at.path}`, { ...placeOf(file, item), object, path: item.at.path, value });
  }
  return { code, summary: headline, cause, evidence: [...lines.values()], steps, next };
}

function reportObject(file: FileView, object: KubeObject, { state, headline, issues }: Explanation): ReportedObject {
  const { kind, namespace, name } = object;
  const problems = issues.map((issue) => reportProblem(file, object, issue));
  return {
    ...placeOf(file, { object, at: object.root }),
    kind,
    namespace,
    name,
    title: titleOf(object),
    state,
    summary: headline,
    problems,
  };
}

function unreadIn({ sourceFile, uri }: FileView): StatusReport['unread'] {
  if (sourceFile.tooLarge) return [{ uri, line: 1, message: "The file is larger than Kubestow's limit." }];
  return sourceFile.chunks.flatMap((chunk) => {
    const [problem] = chunk.broken ? chunk.problems : [];
    return problem ? { uri, line: sourceFile.rangeOf(chunk, problem).start.line + 1, message: problem.message } : [];
  });
}

function summaryOf(objects: readonly ReportedObject[], withoutStatus: number, unread: number): string {
  const counts: [number, string][] = [
    ...(['stuck', 'waiting', 'healthy'] as const).map((state): [number, string] => [
      objects.filter((object) => object.state === state).length,
      state,
    ]),
    [withoutStatus, 'without a status'],
    [unread, 'unreadable'],
  ];
  if (counts.every(([count]) => count === 0)) return 'There is no claim, volume, attachment or snapshot here.';
  return `${counts.flatMap(([count, words]) => (count > 0 || words === 'healthy' ? `${count} ${words}` : [])).join(', ')}.`;
}

export function statusReport(files: readonly FileView[]): StatusReport {
  const objects: ReportedObject[] = [];
  let withoutStatus = 0;
  for (const file of files) {
    for (const object of file.sourceFile.objects.filter(canBeExplained)) {
      const explanation = explanationOf(file, object);
      if (explanation) objects.push(reportObject(file, object, explanation));
      else withoutStatus++;
    }
  }
  const inState = (wanted: State): ReportedObject[] => objects.filter(({ state }) => state === wanted);
  const unread = files.flatMap(unreadIn);
  const summary = summaryOf(objects, withoutStatus, unread.length);
  return {
    troubled: [...inState('stuck'), ...inState('waiting')],
    healthy: inState('healthy'),
    withoutStatus,
    unread,
    summary,
  };
}
