// What an operator does to its claims when its resource is edited.
import type { Field } from '../../model/field';
import { allHold, allOf, fieldAt, type PathScope } from './paths';
import type { ClaimRow, EffectRow, OperatorEdit, Row } from './rows';

export interface OperatorEffect extends Omit<EffectRow, 'when'> {
  /** Such as `CloudNativePG`. */
  readonly operator: string;
  readonly selector?: string;
  /** The field of the resource that decides it. It is absent where the operator's default does. */
  readonly setting?: Field;
}

export type OperatorEffects = Partial<Record<OperatorEdit, OperatorEffect>>;

/** The path in a condition: `deleteClaim` in `!deleteClaim`, and `policy` in `policy=Retain`. */
const CONDITION_PATH = /[^!=]+/;

function settingOf(cases: readonly EffectRow[], chosen: EffectRow, scope: PathScope): Field | undefined {
  const [condition] = [chosen, ...cases].flatMap(({ when }) => allOf(when));
  const path = condition && CONDITION_PATH.exec(condition)?.[0];
  return path ? fieldAt(scope, path) : undefined;
}

/** For each kind of edit, the first case whose conditions hold. A claim's own cases replace those of its row. */
export function operatorEffects(
  { operator, selector, edits }: Row,
  claim: ClaimRow,
  scope: PathScope,
): OperatorEffects | undefined {
  if (operator === undefined) return undefined;
  const effects: OperatorEffects = {};
  for (const [edit, cases] of Object.entries({ ...edits, ...claim.edits })) {
    const chosen = cases.find(({ when }) => allHold(scope, when));
    if (chosen)
      effects[edit as OperatorEdit] = { ...chosen, operator, selector, setting: settingOf(cases, chosen, scope) };
  }
  return effects;
}
