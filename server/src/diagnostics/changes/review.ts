// The account of an edit with its findings, and what the user's comments and configuration make of them.
import type { Gap, Outcome } from '../../account/outcome';
import { stopsUpdate } from '../../account/outcomes';
import type { Severity } from '../../model/settings';
import type { ChangeContext } from '../../rules/changes/finding';
import { editNotJudged } from '../../rules/changes/removed';
import { routeFor } from '../../rules/routes/route-for';
import type { Route } from '../../rules/routes/route';
import type { Workspace } from '../../workspace/workspace';
import { configurationOf } from '../file-view';
import { readSuppressions } from '../suppression';
import { acknowledgedNames, ownerAcknowledgedAs, readAcknowledgements } from './acknowledgements';
import { changedUris, type Baseline } from './baseline';
import { coverageOf, namesWholeEdit } from './coverage';
import { accountOf, contextOf, findingsIn, type PlacedFinding } from './findings';
import { FindingPlaces } from './placing';
import type { CompareOptions, ComparedSnapshots } from './sides';

export interface ReviewedFinding extends PlacedFinding {
  readonly severity: Severity;
  /** Unless it is accepted, it fails a plan. */
  readonly stops: boolean;
  /** A comment or the configuration lets it pass. */
  readonly isAccepted: boolean;
}

export interface ReviewedGap extends Gap {
  /** Set where an owner is at risk. */
  readonly verdict?: 'stop' | 'warning' | 'acknowledged';
}

export interface Review {
  readonly sides: ComparedSnapshots;
  readonly context: ChangeContext;
  readonly places: FindingPlaces;
  /** Those that concern the files that the user asked about. */
  readonly outcomes: readonly Outcome[];
  readonly gaps: readonly ReviewedGap[];
  readonly findings: readonly ReviewedFinding[];
}

function reviewer(
  sides: ComparedSnapshots,
  findings: readonly PlacedFinding[],
): (finding: PlacedFinding) => ReviewedFinding {
  const isAcknowledged = readAcknowledgements(sides, findings);
  const suppressions = new Map<string, ReturnType<typeof readSuppressions> | undefined>();
  const isSilenced = ({ rule, location: { uri, range } }: PlacedFinding): boolean => {
    const file = sides.current.sourceFile(uri);
    if (!suppressions.has(uri)) suppressions.set(uri, file && readSuppressions(file));
    return suppressions.get(uri)?.(rule.code, range.start.line) === true;
  };
  return (finding) => {
    const { rule, location, outcome, isLoss, refusal } = finding;
    const isSilenceable = rule.silenceable !== false;
    const chosen = isSilenceable ? configurationOf(sides.current, location.uri).severities[rule.code] : undefined;
    const isHalfTyped = sides.isLive === true && outcome.cause?.brokenUri !== undefined;
    const own = finding.severity ?? rule.severity;
    const severity = isHalfTyped ? 'info' : (chosen ?? own);
    // A comment that stays in a file would hide every later loss there.
    const isCommented = isAcknowledged(finding) || (!isLoss && isSilenced(finding));
    const stops = own === 'error' || chosen === 'error' || (!isLoss && refusal !== undefined && stopsUpdate(refusal));
    const isLowered = stops && chosen !== undefined && chosen !== 'error';
    return {
      ...finding,
      severity: severity === 'off' ? own : severity,
      stops: stops && !(isLowered && chosen !== 'off'),
      isAccepted: isSilenceable && (chosen === 'off' || isCommented),
    };
  };
}

function reviewedGaps(gaps: readonly Gap[], sides: ComparedSnapshots): ReviewedGap[] {
  const names = gaps.some(({ atRisk }) => atRisk) ? acknowledgedNames(sides) : new Set();
  return gaps.map((gap) => {
    if (!gap.atRisk) return gap;
    const chosen = configurationOf(sides.current, gap.uri).severities[editNotJudged.code] ?? 'error';
    if (chosen === 'off' || names.has(ownerAcknowledgedAs(gap.atRisk))) return { ...gap, verdict: 'acknowledged' };
    return { ...gap, verdict: chosen === 'error' ? 'stop' : 'warning' };
  });
}

/** The one route for findings that share their cause. */
export function routeOf(findings: readonly ReviewedFinding[], { context }: Review): Route | undefined {
  return routeFor([...new Set(findings.map(({ outcome, routeAs }) => routeAs ?? outcome))], context);
}

export const sidesOf = (baseline: Baseline, current: Workspace, options: CompareOptions): ComparedSnapshots => ({
  ...options,
  baseline,
  current,
  changed: changedUris(baseline, current),
});

export function reviewOf(sides: ComparedSnapshots): Review {
  const { baseline, covers = () => true } = sides;
  const account = accountOf(sides);
  const context = contextOf(sides, account);
  const places = new FindingPlaces(sides);
  const all = findingsIn(account.outcomes, context, places);
  const isCovered = coverageOf(sides);
  const shownHere = new Set(all.filter(({ location }) => covers(location.uri)).map(({ outcome }) => outcome));
  const outcomes = new Set(account.outcomes.filter((outcome) => shownHere.has(outcome) || isCovered(outcome)));
  const findings = all.filter(({ outcome }) => outcomes.has(outcome)).map(reviewer(sides, all));
  const unread = (baseline.unread ?? []).map(({ uri, cause }) => ({
    uri,
    line: 0,
    isUnreadable: true,
    text: `Edits of this file are not checked: in ${baseline.label}, ${cause}.`,
  }));
  const isWholeEdit = namesWholeEdit(sides);
  const gaps = [...account.gaps, ...unread].filter(({ uri }) => isWholeEdit || covers(uri));
  return { sides, places, outcomes: [...outcomes], gaps: reviewedGaps(gaps, sides), findings, context };
}
