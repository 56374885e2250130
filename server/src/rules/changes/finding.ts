// How a rule about edits is written. It reads one outcome of the account, and decides nothing itself.
import type { JudgedRefusal, Outcome } from '../../account/outcome';
import type { StoredValue } from '../../cluster/updates/values';
import type { Field } from '../../model/field';
import type { KubeObject } from '../../model/objects';
import type { Workspace } from '../../workspace/workspace';
import type { Rule, Severity } from '../rule';

export interface ChangeFinding {
  readonly rule: Rule;
  readonly outcome: Outcome;
  /** Where it is written now. Without it, the finding stands where the object was taken out. */
  readonly at?: Field;
  /** Where the old value was written. */
  readonly was?: Field;
  /** The baseline's object that has `was`, where that is not the outcome's. */
  readonly wasIn?: KubeObject;
  /** What to write at `at` to undo the edit; a `value` of undefined removes the field. */
  readonly restore?: { readonly value: StoredValue | undefined };
  /** What happens to which object, where `detail` does not say. A plan has its own column for that. */
  readonly headline?: string;
  /** Plain text that shows the old value. */
  readonly detail: string;
  /** `detail` holds the text of the outcome's cause. */
  readonly tellsCause?: boolean;
  readonly severity?: Severity;
  /** It can lose data, so only an acknowledgement in the same edit lets it pass. */
  readonly isLoss?: boolean;
  /** The part of the update that it is about. */
  readonly refusal?: JudgedRefusal;
  /** The outcome whose route it takes, where that is not its own. */
  readonly routeAs?: Outcome;
}

export interface ChangeContext {
  readonly earlier: Workspace;
  readonly current: Workspace;
  readonly changed: ReadonlySet<string>;
  /** By the baseline's object. */
  readonly outcomes: ReadonlyMap<KubeObject | undefined, Outcome>;
}

export interface ChangeCheck {
  readonly rules: readonly Rule[];
  /** It is called for the outcomes of the baseline's objects. */
  readonly run: (outcome: Outcome & { readonly before: KubeObject }, context: ChangeContext) => ChangeFinding[];
}
