// Makes the account of an edit, and reads the findings off it.
import type { Location } from 'vscode-languageserver-types';
import { accountBetween } from '../../account/account';
import { manifestOf, type Account, type Mistake, type Outcome } from '../../account/outcome';
import { templatesOf, type KubeObject } from '../../model/objects';
import { CHANGE_CHECKS } from '../../rules/changes';
import type { ChangeContext, ChangeFinding } from '../../rules/changes/finding';
import { internalError } from '../../rules/reading';
import type { FileView } from '../../workspace/view';
import { viewOf } from '../file-view';
import { checkObject, type Finding } from '../findings';
import { RULES } from '../registry';
import { locate, FindingPlaces } from './placing';
import type { ComparedSnapshots } from './sides';

export interface PlacedFinding extends ChangeFinding {
  readonly location: Location;
  /** The check of the file itself reports it already, so only a plan shows it. */
  readonly isOfFile?: boolean;
}

/** The rules that say only that a key is unknown or missing. A client may drop the one, and a live object have the other. */
const SHAPE_CODES = ['unknown-field', 'missing-field'];

function mistakeOf({ rule: { code }, path, span, message }: Finding): Mistake {
  const mistake = { code, path, span, text: message };
  if (code === 'invalid-name' && path === 'metadata.name') return { ...mistake, type: 'name' };
  return { ...mistake, type: SHAPE_CODES.includes(code) ? 'shape' : 'value' };
}

function mistakesIn(object: KubeObject, view: FileView): Mistake[] {
  const { broken, template, problems } = object.chunk;
  const [problem] = broken && !template ? problems : [];
  if (problem) return [{ code: 'yaml-syntax', path: '', span: problem, text: problem.message, type: 'shape' }];
  return (
    [object, ...templatesOf(object)]
      .flatMap((part) => checkObject(part, view))
      // An object may be older than the release that no longer takes its apiVersion.
      .filter(({ severity, rule }) => severity === 'error' && rule !== internalError && !rule.dependsOnRelease)
      .map(mistakeOf)
  );
}

export function accountOf({ baseline, current, changed, covers, release, isBrief }: ComparedSnapshots): Account {
  const viewFor = ({ chunk }: KubeObject): FileView => viewOf(current, chunk.uri, release);
  return accountBetween({
    earlier: baseline.workspace,
    current,
    changed,
    covers,
    isBrief,
    sources: baseline.sources,
    releaseOf: (object) => viewFor(object).release,
    mistakesOf: (object) => mistakesIn(object, viewFor(object)),
  });
}

export const contextOf = ({ baseline, current, changed }: ComparedSnapshots, { outcomes }: Account): ChangeContext => ({
  earlier: baseline.workspace,
  current,
  changed,
  outcomes: new Map(outcomes.map((outcome) => [outcome.before, outcome])),
});

function findingsOf(outcome: Outcome, context: ChangeContext): ChangeFinding[] {
  const { before, after } = outcome;
  if (!before) return [];
  return CHANGE_CHECKS.flatMap((check) => {
    try {
      return check.run(outcome as Outcome & { before: KubeObject }, context);
    } catch (error) {
      const detail = `Kubestow's check for ${check.rules[0]?.code} crashed, so this edit is not fully checked: ${String(error)}`;
      return { rule: internalError, outcome, detail, at: after?.root };
    }
  });
}

export function findingsIn(
  outcomes: readonly Outcome[],
  context: ChangeContext,
  places: FindingPlaces,
): PlacedFinding[] {
  return outcomes.flatMap((outcome) => [
    ...findingsOf(outcome, context).map((finding) => ({ ...finding, location: places.of(finding) })),
    ...(outcome.mistakes ?? []).map(({ code, span, text }) => {
      const location = locate(context.current, span, manifestOf(outcome)?.chunk) ?? places.ofRemoval(outcome);
      return {
        rule: RULES.get(code) ?? internalError,
        outcome,
        detail: text,
        severity: 'error' as const,
        location,
        isOfFile: true,
      };
    }),
  ]);
}

export function findingsBetween(sides: ComparedSnapshots): PlacedFinding[] {
  const account = accountOf(sides);
  return findingsIn(account.outcomes, contextOf(sides, account), new FindingPlaces(sides)).filter(
    ({ isOfFile }) => !isOfFile,
  );
}
