// The diagnostics of an edit, by file.
import type { Location } from 'vscode-languageserver-types';
import { manifestOf, objectOf } from '../../account/outcome';
import { groupBy } from '../../account/pairing';
import { fullNameOf } from '../../account/wording';
import { editNotJudged } from '../../rules/changes/removed';
import { addTo } from '../../text/lists';
import { listed, quoted } from '../../text/wording';
import type { Workspace } from '../../workspace/workspace';
import type { Diagnostic } from '../diagnoser';
import { configurationOf } from '../file-view';
import { acknowledgedAs, acknowledgingFix, ownerAcknowledgedAs } from './acknowledgements';
import type { Baseline } from './baseline';
import { restoringFix } from './restoring';
import { reviewOf, sidesOf, routeOf, type Review, type ReviewedFinding, type ReviewedGap } from './review';
import type { CompareOptions, ComparedSnapshots } from './sides';

const MAX_NAMED_OBJECTS = 10;

/** One line of a shared file can change many objects. */
function messageFor(findings: readonly ReviewedFinding[], names: readonly string[], hasClusters: boolean): string {
  const { headline, detail, outcome, location } = findings[0] as ReviewedFinding;
  const { after, cluster } = outcome;
  const message = headline ? `${headline} ${detail}` : detail;
  const clusters = [...new Set(findings.flatMap((finding) => finding.outcome.cluster || []))];
  const isInPlace = !after?.build || (findings.length === 1 && after.chunk.uri === location.uri);
  if (names.length === 1 && (message.includes(quoted(names[0] ?? '')) || isInPlace))
    return headline && cluster && hasClusters
      ? `${message} (In ${listed(clusters.slice(0, MAX_NAMED_OBJECTS), 'and')}.)`
      : message;
  const named = names.slice(0, MAX_NAMED_OBJECTS).map(quoted);
  const others = names.length > named.length ? [`${names.length - named.length} more, which the plan lists`] : [];
  const builds = [...new Set(findings.flatMap((finding) => finding.outcome.after?.build?.label ?? []))];
  return `${message} (This affects ${listed([...named, ...others], 'and')}${builds.length === 1 ? `, built by ${builds[0]}` : ''}.)`;
}

/** Each removed claim is a finding of its own, unless it only follows an owner, a Namespace or a StatefulSet. */
function groupKeyOf({
  rule,
  location: { uri, range },
  at,
  outcome,
  headline,
  detail,
  severity,
}: ReviewedFinding): string {
  const { before, removed, cause } = outcome;
  const place = `${rule.code} ${uri} ${range.start.line} ${range.start.character}`;
  if (at) return `${place} ${at.path}`;
  if (cause?.brokenUri) return place;
  const source = removed ?? before?.declaredBy?.root ?? before?.owner?.root;
  const name = source && ['kind', 'metadata.namespace', 'metadata.name'].map((path) => source.at(path).string).join();
  return `${place} ${severity} ${name ?? `${headline} ${detail}`}`;
}

function diagnosticOf(findings: readonly ReviewedFinding[], review: Review, hasClusters: boolean): Diagnostic {
  const { sides } = review;
  const finding = findings[0] as ReviewedFinding;
  const { rule, severity, location, at, isLoss } = finding;
  // A refusal is about the StatefulSet, however many claims it has.
  const subjects = findings.map(
    ({ outcome, headline }) => (headline ? undefined : objectOf(outcome).owner) ?? objectOf(outcome),
  );
  const names = [...new Set(subjects.map(fullNameOf))];
  const words = [...new Set(findings.map(({ outcome }) => acknowledgedAs(outcome)))];
  const byObject = groupBy(findings, ({ outcome }) => fullNameOf(objectOf(outcome)));
  return {
    code: rule.code,
    severity,
    // The steps are the same in each cluster that has the object.
    route: routeOf(
      Array.from(byObject.values(), ([first]) => first as ReviewedFinding),
      review,
    ),
    range: location.range,
    path: (at?.node && at.span.origin?.path) ?? at?.path ?? '',
    message: messageFor(findings, names, hasClusters),
    objects: [...new Set(findings.flatMap(({ outcome }) => manifestOf(outcome) ?? []))],
    related: [],
    edit: { names, isLoss: isLoss === true },
    // Undoing or acknowledging an edit is never automatic.
    fixes: (only) =>
      only ? [] : [...restoringFix(sides, finding), ...(isLoss ? acknowledgingFix(sides, location.uri, words) : [])],
  };
}

/** Most gaps show only in a plan. Undefined for those. */
function gapDiagnostic(gap: ReviewedGap, { uri, range }: Location, sides: ComparedSnapshots): Diagnostic | undefined {
  const { atRisk, verdict, isUnreadable, text } = gap;
  const { code } = editNotJudged;
  const common = { code, range, path: '', message: text, objects: [], related: [] };
  if (atRisk && verdict !== 'acknowledged') {
    const names = [ownerAcknowledgedAs(atRisk)];
    const fixes: Diagnostic['fixes'] = (only) => (only ? [] : acknowledgingFix(sides, uri, names));
    return { ...common, severity: verdict === 'stop' ? 'error' : 'warning', edit: { names, isLoss: true }, fixes };
  }
  if (!isUnreadable || configurationOf(sides.current, uri).severities[code] === 'off') return undefined;
  return { ...common, severity: 'info', fixes: () => [] };
}

/** What the cluster would refuse of the edit from `baseline` to `current`, and what it would accept at the cost of data. */
export function compareWith(
  baseline: Baseline,
  current: Workspace,
  options: CompareOptions = {},
): ReadonlyMap<string, readonly Diagnostic[]> {
  const sides = sidesOf(baseline, current, { isBrief: true, ...options });
  const byUri = new Map<string, Diagnostic[]>();
  if (sides.changed.size === 0 && !baseline.sources) return byUri;
  const review = reviewOf(sides);
  const { gaps, outcomes } = review;
  const hasClusters = new Set(outcomes.flatMap(({ cluster }) => cluster || [])).size > 1;
  const open = review.findings.filter(({ isAccepted, isOfFile }) => !isAccepted && !isOfFile);
  const errorsFirst = open.toSorted(
    (one, other) => Number(other.severity === 'error') - Number(one.severity === 'error'),
  );
  for (const group of groupBy(errorsFirst, groupKeyOf).values())
    addTo(byUri, (group[0] as ReviewedFinding).location.uri, diagnosticOf(group, review, hasClusters));
  for (const gap of gaps) {
    const location = review.places.ofGap(gap);
    const diagnostic = gapDiagnostic(gap, location, sides);
    if (diagnostic) addTo(byUri, location.uri, diagnostic);
  }
  return byUri;
}
