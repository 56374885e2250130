// The plan of an edit of files.
import type { Location } from 'vscode-languageserver-types';
import { settingText } from '../account/marks';
import { manifestOf, objectOf, type Gap, type Outcome } from '../account/outcome';
import { groupBy } from '../account/pairing';
import { displayNameOf, fullNameOf } from '../account/wording';
import { namespaceOf } from '../cluster/updates/identity';
import { acknowledgedAs, ownerAcknowledgedAs } from '../diagnostics/changes/acknowledgements';
import type { Baseline } from '../diagnostics/changes/baseline';
import { locate } from '../diagnostics/changes/placing';
import {
  reviewOf,
  routeOf,
  sidesOf,
  type Review,
  type ReviewedFinding,
  type ReviewedGap,
} from '../diagnostics/changes/review';
import type { CompareOptions, ComparedSnapshots } from '../diagnostics/changes/sides';
import { sizeField } from '../model/binding-spec';
import type { KubeObject } from '../model/objects';
import type { Route } from '../rules/routes/route';
import { CLAIM, VOLUME } from '../workspace/keys';
import type { Workspace } from '../workspace/workspace';
import type { Plan, PlanEntry, PlanPlace } from './plan';

function placeAt({ current }: ComparedSnapshots, location: Location | undefined, isOld = false): PlanPlace | undefined {
  if (!location) return undefined;
  const { uri, range } = location;
  return { uri, line: range.start.line + 1, isInBaseline: isOld || !current.sourceFile(uri) };
}

function settingOf(outcome: Outcome, sides: ComparedSnapshots): PlanEntry['setting'] {
  const field = outcome.cause?.setting;
  if (!field?.present) return undefined;
  // A field without an origin is written in the object itself, on one side or the other.
  let top = field;
  while (top.parent) top = top.parent;
  const manifest = manifestOf(outcome);
  const object = top === manifest?.root ? manifest : outcome.before;
  const now = locate(sides.current, field.span, object?.chunk);
  const place = placeAt(sides, now ?? locate(sides.baseline.workspace, field.span, object?.chunk), !now);
  return { text: settingText(field), place };
}

function sizeOf(object: KubeObject | undefined): string | undefined {
  return object?.kind === CLAIM || object?.kind === VOLUME ? sizeField(object).quantityText : undefined;
}

function sizesOf(outcome: Outcome): Pick<PlanEntry, 'size' | 'newSize'> {
  const { before, after, change } = outcome;
  const was = before && sizeField(before).quantity;
  const now = after && sizeField(after).quantity;
  const isResized = was && now && change !== 'rename' && was.compare(now) !== 0;
  return { size: sizeOf(objectOf(outcome)), newSize: isResized ? sizeOf(after) : undefined };
}

function verdictOf(findings: readonly ReviewedFinding[]): PlanEntry['verdict'] {
  if (findings.some(({ stops, isAccepted }) => stops && !isAccepted)) return 'stop';
  if (findings.some(({ stops }) => stops)) return 'acknowledged';
  return findings.some(({ severity, isAccepted }) => !isAccepted && severity === 'warning') ? 'warning' : 'ok';
}

function reasonsOf({ cause, change, after }: Outcome, findings: readonly ReviewedFinding[]): string[] {
  const renamed = change === 'rename' && after ? [`It becomes ${fullNameOf(after)}.`] : [];
  const details = findings.map(({ detail }) => detail);
  const unsaid = cause && !findings.some(({ tellsCause }) => tellsCause);
  return [...new Set([...renamed, ...(unsaid ? [cause.text] : []), ...details])];
}

function entryOf(
  outcome: Outcome,
  findings: readonly ReviewedFinding[],
  route: Route | undefined,
  review: Review,
): PlanEntry {
  const { sides, places } = review;
  const { action, cluster, after, holdsData, data, isCertain, cause } = outcome;
  const object = objectOf(outcome);
  const verdict = verdictOf(findings);
  const written = (): Location | undefined =>
    after ? sides.current.locate(after, after.root.at('metadata.name').span) : places.ofRemoval(outcome);
  const isWhollyInDump = outcome.isDump && !after;
  return {
    action,
    verdict,
    cluster,
    kind: object.kind,
    namespace: namespaceOf(object) || undefined,
    name: displayNameOf(object),
    ...sizesOf(outcome),
    data: holdsData ? data : undefined,
    isCertain,
    by: cause && (cause.owner ?? cause.tool),
    setting: settingOf(outcome, sides),
    place: placeAt(sides, findings[0]?.location ?? written(), isWhollyInDump),
    reasons: reasonsOf(outcome, findings),
    route,
    acknowledgeAs: verdict === 'stop' ? acknowledgedAs(outcome) : undefined,
  };
}

/** The objects of one cluster that have one cause share a route. */
function routesOf(review: Review): Map<Outcome, Route> {
  const causeOf = ({ rule, outcome, detail }: ReviewedFinding): string =>
    JSON.stringify([outcome.cluster, outcome.owners[0]?.label, objectOf(outcome).kind, rule.code, detail]);
  const open = review.findings.filter(({ isAccepted }) => !isAccepted);
  const routes = new Map<Outcome, Route>();
  for (const findings of groupBy(open, causeOf).values()) {
    const route = routeOf(findings, review);
    for (const { outcome } of findings) if (route && !routes.has(outcome)) routes.set(outcome, route);
  }
  return routes;
}

const placeOfGap = ({ uri, line, isInBaseline }: Gap): PlanPlace => ({ uri, line: line + 1, isInBaseline });

/** An owner stands in for claims that are not known. */
function entryOfGap(gap: ReviewedGap): PlanEntry[] {
  const { atRisk, verdict, text } = gap;
  if (!atRisk || !verdict) return [];
  return [
    {
      ...atRisk,
      namespace: atRisk.namespace || undefined,
      action: 'not-judged',
      verdict,
      data: 'may-be-lost',
      isCertain: false,
      place: placeOfGap(gap),
      reasons: [text],
      acknowledgeAs: verdict === 'stop' ? ownerAcknowledgedAs(atRisk) : undefined,
    },
  ];
}

/** Every object that holds data has an entry. A class or a workload has one only if there is something to say of it. */
export function planOf(baseline: Baseline, current: Workspace, options: CompareOptions = {}): Plan {
  const review = reviewOf(sidesOf(baseline, current, options));
  const findings = groupBy(review.findings, ({ outcome }) => outcome);
  const routes = routesOf(review);
  const entries = review.outcomes
    .filter((outcome) => outcome.holdsData || findings.has(outcome))
    .map((outcome) => entryOf(outcome, findings.get(outcome) ?? [], routes.get(outcome), review));
  return {
    baseline: baseline.label,
    entries: [...entries, ...review.gaps.flatMap(entryOfGap)],
    gaps: review.gaps.filter(({ atRisk }) => !atRisk).map((gap) => ({ place: placeOfGap(gap), text: gap.text })),
  };
}
