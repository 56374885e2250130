// Runs the rules about edits on two snapshots.
import type { Location } from 'vscode-languageserver-types';
import type { Release } from '../../catalog/releases';
import type { Field } from '../../model/field';
import { isDerived, templatesOf, type KubeObject } from '../../model/objects';
import { CHANGE_CHECKS } from '../../rules/changes';
import type { Change, ChangeFinding } from '../../rules/changes/change';
import { internalError } from '../../rules/reading';
import type { Rule } from '../../rules/rule';
import type { FileView } from '../../workspace/view';
import { viewOf } from '../file-view';
import { checkObject } from '../findings';
import { changesBetween } from './matching';
import { placeOf } from './placing';
import type { Sides } from './sides';

export interface PlacedFinding extends ChangeFinding {
  readonly rule: Rule;
  readonly change: Change;
  readonly location: Location;
}

/** The paths at which the API server refuses an object as it stands. */
function refusedPaths(object: KubeObject, view: FileView): string[] {
  return [object, ...templatesOf(object)].flatMap((part) =>
    checkObject(part, view).flatMap(({ severity, path, rule }) =>
      // An object may be older than the release that no longer takes its apiVersion.
      severity === 'error' && rule !== internalError && !rule.code.startsWith('unavailable-') ? path : [],
    ),
  );
}

const overlaps = (one: string, other: string): boolean => one.startsWith(other) || other.startsWith(one);

const isUntouched = ({ before, after, relation }: Change): boolean =>
  relation === 'same' && !isDerived(before) && !isDerived(after) && before.chunk.text === after.chunk.text;

export function findingsBetween(sides: Sides, release: Release | undefined): PlacedFinding[] {
  const { baseline, current } = sides;
  const changes = changesBetween(sides).filter((change) => !isUntouched(change));
  const views = new Map<string, FileView>();
  return changes.flatMap((change) => {
    const { before, after, isDump } = change;
    const { uri } = (after ?? before).chunk;
    const view = views.get(uri) ?? viewOf(current, uri, release);
    views.set(uri, view);
    const found: (ChangeFinding & { rule: Rule })[] = [];
    const report = (rule: Rule, finding: ChangeFinding): void => void found.push({ ...finding, rule });
    for (const check of CHANGE_CHECKS) {
      try {
        check.run(change, { earlier: baseline.workspace, current, release: view.release, changes, report });
      } catch (error) {
        const message = `Kubestow's check for ${check.rules[0]?.code} crashed, so this edit is not fully checked: ${String(error)}`;
        report(internalError, { message, at: after?.root });
      }
    }
    // A manifest that the server refuses never became an object, so correcting it changes nothing that exists.
    if (found.length === 0 || (!isDump && refusedPaths(before, view).length > 0)) return [];
    const mistakes = after ? refusedPaths(after, view) : [];
    // A key that seems to be removed may be the misspelt or misplaced one.
    const isMistake = (at: Field): boolean => mistakes.some((path) => !at.present || overlaps(path, at.path));
    return found
      .filter(({ at }) => !at || !isMistake(at))
      .map((finding) => ({ ...finding, change, location: placeOf(sides, change, finding) }));
  });
}
