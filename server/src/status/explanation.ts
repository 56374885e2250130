// What the code lens, the hover, the findings and the report are all made from.
import type { Release } from '../catalog/releases';
import type { Field } from '../model/field';
import type { KubeObject } from '../model/objects';
import type { Fix, Severity } from '../rules/rule';
import type { ObjectLookup } from '../workspace/object-lookup';

/** stuck: somebody must act. waiting: it should move on by itself, or is only worth knowing. */
export type State = 'stuck' | 'waiting' | 'healthy';

export type StatusIssueCode =
  | 'claim-pending'
  | 'claim-lost'
  | 'claim-terminating'
  | 'exported-binding'
  | 'resize-not-started'
  | 'resize-in-progress'
  | 'resize-failing'
  | 'resize-infeasible'
  | 'resize-remembered'
  | 'modify-not-started'
  | 'modify-in-progress'
  | 'modify-failing'
  | 'modify-infeasible'
  | 'volume-unhealthy'
  | 'volume-released'
  | 'volume-failed'
  | 'volume-terminating'
  | 'volume-will-be-deleted'
  | 'unattachable-access-modes'
  | 'attach-pending'
  | 'attach-error'
  | 'detach-error'
  | 'detach-unfinished'
  | 'attachment-name'
  | 'wrong-attacher'
  | 'attachment-holds-volume'
  | 'driver-not-on-node'
  | 'attached-to-down-node'
  | 'multi-attach'
  | 'snapshot-error'
  | 'snapshot-not-ready';

/** A value that the explanation rests on, in this object or another. */
export interface Evidence {
  readonly object: KubeObject;
  readonly at: Field;
}

export interface Action {
  /** How this can lose data. Always shown ahead of the text. */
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
  readonly code: StatusIssueCode;
  readonly state: 'stuck' | 'waiting';
  /** A few words for the code lens. */
  readonly headline: string;
  readonly cause: string;
  /** The telling line. */
  readonly at: Field;
  readonly on?: 'key';
  /** Beyond the telling line. What is not written is left out. */
  readonly evidence?: readonly (Evidence | undefined)[];
  /** In the order in which to try them. */
  readonly next: readonly Action[];
  readonly steps?: readonly Step[];
  /** By default, a warning when stuck and information when waiting. `none` where another rule reports it, or there is nothing to add. */
  readonly severity?: Severity | 'none';
  /** It follows from an earlier concern, so it has a finding but no place in a summary. */
  readonly isConsequence?: boolean;
  readonly fixes?: () => readonly Fix[];
}

export interface Explanation {
  readonly state: State;
  readonly headline: string;
  /** The gravest first. */
  readonly issues: readonly StatusIssue[];
  /** The way that a healthy object has come, and more about its state. */
  readonly steps?: readonly Step[];
  readonly note?: string;
}

/** What one kind's explainer finds. `calm` describes the object when there is no concern. */
export interface StatusAnalysis {
  readonly issues: readonly (StatusIssue | undefined)[];
  readonly calm?: Pick<Explanation, 'headline' | 'steps' | 'note'>;
}

export interface ExplainContext {
  readonly lookup: ObjectLookup;
  readonly release: Release;
}

export const seen = (object: KubeObject | undefined, path: string): Evidence | undefined =>
  object && { object, at: object.root.at(path) };

/** `current` may be past the end, where all is done. */
export function stepsOf(texts: readonly string[], current: number, state: 'current' | 'failed' = 'current'): Step[] {
  return texts.map((text, index) => ({ text, state: index < current ? 'done' : index === current ? state : 'ahead' }));
}
