// The diagnostics of an edit, by file, with the user's acknowledgements and severities applied.
import type { Release } from '../../catalog/releases';
import { buildById, declarerKey, nameOf } from '../../cluster/updates/identity';
import { qualifiedName } from '../../rules/changes/change';
import { listed } from '../../text/wording';
import type { Workspace } from '../../workspace/workspace';
import type { Diagnostic } from '../diagnoser';
import { configurationOf } from '../file-view';
import { readSuppressions } from '../suppression';
import { addTo } from '../../text/lists';
import { changedUris, type Baseline } from './baseline';
import { findingsBetween, type PlacedFinding } from './findings';
import { linesOf } from './hunks';
import { groupBy } from './pairing';
import { definingUris } from './placing';
import { restoringFix } from './restoring';
import type { Sides } from './sides';

export interface CompareOptions extends Pick<Sides, 'covers'> {
  /** Overrides the configuration's. */
  readonly release?: Release;
}

const MAX_NAMED_OBJECTS = 3;

/** The comments that this edit adds to silence a rule. */
function newComments({ baseline, current, changed }: Sides): { uri: string; codes: string[]; reason: string[] }[] {
  return [...changed].flatMap((uri) => {
    const old = baseline.workspace.sourceFile(uri);
    const now = current.sourceFile(uri);
    if (!now?.text.includes('kubestow:')) return [];
    const known = new Set(old ? linesOf(old) : []);
    return linesOf(now).flatMap((line) => {
      const rest = known.has(line) ? undefined : /#[ \t]*kubestow:[ \t]*disable-[\w-]+(.*)/.exec(line)?.[1];
      const [codes = '', ...reason] = rest?.split('--') ?? [];
      return rest === undefined
        ? []
        : { uri, codes: codes.split(/[\s,]+/), reason: reason.join('--').split(/[\s,;:/"']+|\.$/) };
    });
  });
}

/**
 * An object that is gone has no line to put a comment above. So a new comment counts anywhere in its file or in that
 * of the finding, unless its reason names only other objects, and in any other file if its reason names this one.
 */
function acknowledgements(sides: Sides, findings: readonly PlacedFinding[]): (finding: PlacedFinding) => boolean {
  const removals = findings.filter(({ at }) => !at);
  const comments = removals.length > 0 ? newComments(sides) : [];
  const names = new Set(removals.map(({ change }) => nameOf(change.before)));
  const suppressions = new Map<string, ReturnType<typeof readSuppressions>>();
  return ({ rule: { code }, at, change: { before }, location: { uri, range } }) => {
    const file = sides.current.sourceFile(uri);
    if (file && !suppressions.has(uri)) suppressions.set(uri, readSuppressions(file));
    const isSilenced = suppressions.get(uri)?.(code, range.start.line) === true;
    if (at) return isSilenced;
    const own = comments.filter(({ codes }) => codes.includes(code));
    if (own.some(({ reason }) => reason.includes(nameOf(before)))) return true;
    const nearby = own.filter((comment) => comment.uri === uri || comment.uri === before.chunk.uri);
    return nearby.length > 0 ? nearby.some(({ reason }) => !reason.some((word) => names.has(word))) : isSilenced;
  };
}

function isCovered(sides: Sides, { change: { before, after }, location }: PlacedFinding): boolean {
  const { covers, baseline, current } = sides;
  if (!covers) return true;
  const folders = [
    buildById(baseline.workspace, before.build?.id)?.folder,
    buildById(current, after?.build?.id)?.folder,
  ];
  const isInDump = baseline.sources?.has(location.uri) === true;
  return (
    isInDump ||
    [location.uri, after?.chunk.uri, ...definingUris(sides, before), ...folders].some(
      (uri) => uri !== undefined && covers(uri),
    )
  );
}

/** One line of a shared file can change many objects. */
function messageFor(
  findings: readonly PlacedFinding[],
  { message, change: { after }, location }: PlacedFinding,
): string {
  const names = [...new Set(findings.map(({ change }) => qualifiedName(change.before)))];
  const isPlain =
    names.length === 1 &&
    (message.includes(names[0] ?? '') || !after?.build || (findings.length === 1 && after.chunk.uri === location.uri));
  if (isPlain) return message;
  const named =
    names.length > MAX_NAMED_OBJECTS
      ? [...names.slice(0, MAX_NAMED_OBJECTS), `${names.length - MAX_NAMED_OBJECTS} more`]
      : names;
  const builds = [...new Set(findings.flatMap(({ change }) => change.after?.build?.label ?? []))];
  return `${message} (This affects ${listed(named, 'and')}${builds.length === 1 ? `, built by ${builds[0]}` : ''}.)`;
}

/** What the cluster would refuse of the edit from `baseline` to `current`, and what it would accept at the cost of data. */
export function compareWith(
  baseline: Baseline,
  current: Workspace,
  { release, covers }: CompareOptions = {},
): ReadonlyMap<string, readonly Diagnostic[]> {
  const sides = { baseline, current, covers, changed: changedUris(baseline, current) };
  const findings = sides.changed.size > 0 || baseline.sources ? findingsBetween(sides, release) : [];
  const isAcknowledged = acknowledgements(sides, findings);
  const open = findings.filter(
    (finding) => isCovered(sides, finding) && (finding.rule.silenceable === false || !isAcknowledged(finding)),
  );
  const keyOf = ({ rule, location: { uri, range }, at, message, change }: PlacedFinding): string =>
    `${rule.code} ${uri} ${range.start.line} ${range.start.character} ${at ? at.path : declarerKey(change.before) || message}`;
  const byUri = new Map<string, Diagnostic[]>();
  for (const group of groupBy(open, keyOf).values()) {
    const finding = group.find(({ severity }) => severity === undefined) ?? (group[0] as PlacedFinding);
    const { rule, location, at, route } = finding;
    const chosen =
      rule.silenceable === false ? undefined : configurationOf(current, location.uri).severities[rule.code];
    const severity = chosen ?? finding.severity ?? rule.severity;
    if (severity === 'off') continue;
    const diagnostic: Diagnostic = {
      code: rule.code,
      severity,
      route,
      range: location.range,
      path: at ? (at.span.origin && at.node ? at.span.origin.path : at.path) : '',
      message: messageFor(group, finding),
      objects: group.flatMap(({ change }) => change.after ?? []),
      related: [],
      // Undoing an edit is never automatic.
      fixes: (only) => (only ? [] : restoringFix(sides, finding, release)),
    };
    addTo(byUri, location.uri, diagnostic);
  }
  return byUri;
}
