// What the code lens, the hover, the findings and the report are all made from.
import { fetchEvidence } from '../cluster/kubectl';
import type { Field } from '../model/field';
import type { KubeObject } from '../model/objects';
import type { Fix, RelationContext, Rule, Severity } from '../rules/rule';

/** stuck: somebody must act. waiting: it should move on by itself, or is only worth knowing. */
export type State = 'stuck' | 'waiting' | 'healthy';

/** A value that the explanation rests on, in this object or another. */
export interface Evidence {
  readonly object: KubeObject;
  readonly at: Field;
}

export interface NextAction {
  /** How this can lose data, and the safeguard. Always shown ahead of the text. */
  readonly risk?: string;
  readonly text: string;
  readonly command?: string;
}

export interface Step {
  readonly text: string;
  readonly state: 'done' | 'current' | 'failed' | 'ahead';
}

/** One thing that is wrong with an object, or under way. All text is plain. */
export interface StatusIssue {
  readonly rule: Rule;
  readonly state: 'stuck' | 'waiting';
  /** A few words for the code lens. */
  readonly headline: string;
  readonly cause: string;
  /** The line that shows the cause. */
  readonly at: Field;
  readonly on?: 'key';
  /** Further lines. What is not written is left out. */
  readonly evidence?: readonly (Evidence | undefined)[];
  /** In the order in which to try them. */
  readonly next: readonly NextAction[];
  readonly steps?: readonly Step[];
  /** By default, a warning when stuck and information when waiting. `none` where another rule reports it, or there is nothing to add. */
  readonly severity?: Severity | 'none';
  /** It follows from an earlier issue, so it has a finding but no place in a summary. */
  readonly isConsequence?: boolean;
  /** The other objects that it holds up. The report tells them together. */
  readonly affects?: readonly (KubeObject | undefined)[];
  /** Another object's issue may be the reason for it, and is then told in its place. */
  readonly isSymptom?: boolean;
  /** Objects whose issues have the same value here, such as replicas that lack one claim, share an entry of the report. */
  readonly incident?: string;
  readonly fixes?: () => readonly Fix[];
}

export interface StuckCause {
  readonly object: KubeObject;
  readonly issue: StatusIssue;
}

export interface Explanation {
  readonly state: State;
  readonly headline: string;
  /** The gravest first. */
  readonly issues: readonly StatusIssue[];
  /** The issues of other objects that hold this one up. */
  readonly causes: readonly StuckCause[];
  /** The steps that a healthy object has been through, and more about its state. */
  readonly steps?: readonly Step[];
  readonly note?: string;
}

export type HealthyState = Pick<Explanation, 'headline' | 'steps' | 'note'>;

/** What one kind's explainer finds. */
export interface StatusAnalysis {
  readonly issues: readonly (StatusIssue | undefined)[];
  /** Describes the object when there is no issue. Diagnostics never ask for that. */
  readonly healthy?: (object: KubeObject) => HealthyState | undefined;
}

export type ExplainContext = Pick<RelationContext, 'lookup' | 'release' | 'earlier'>;

export const evidenceAt = (object: KubeObject | undefined, path: string): Evidence | undefined =>
  object && { object, at: object.root.at(path) };

/** Adds the step that settles what an Event alone cannot, unless it is there already. */
export function withFetch(next: readonly NextAction[], namespace: string | undefined): readonly NextAction[] {
  const command = fetchEvidence(namespace);
  const text = 'An Event may be out of date. To see the present state, fetch the objects and explain the output.';
  return next.some((action) => action.command === command) ? next : [...next, { text, command }];
}

/** `current` may be past the end, where all is done. */
export function stepsOf(texts: readonly string[], current: number, state: 'current' | 'failed' = 'current'): Step[] {
  return texts.map((text, index) => {
    if (index === current) return { text, state };
    return { text, state: index < current ? 'done' : 'ahead' };
  });
}
