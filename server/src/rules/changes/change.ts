// How a rule about edits is written.
import { Quantity } from '../../catalog/quantity';
import { KIND_INFO } from '../../catalog/kinds';
import type { Release } from '../../catalog/releases';
import { nameOf, namespaceOf } from '../../cluster/updates/identity';
import { valueText, type Value } from '../../cluster/updates/values';
import type { Field } from '../../model/field';
import type { KubeObject } from '../../model/objects';
import { quoted } from '../../text/wording';
import type { Workspace } from '../../workspace/workspace';
import type { Rule, Severity } from '../rule';
import type { Route } from './routes';

/** An object of the baseline, and what has become of it. */
export type Change = {
  readonly before: KubeObject;
  /** `before` comes from a cluster, and not from earlier manifests. */
  readonly isDump: boolean;
} & (
  | {
      /** `unbuilt`: it is still written, but nothing applies it. `renamed`: it has another name or namespace. */
      readonly relation: 'same' | 'unbuilt' | 'renamed';
      readonly after: KubeObject;
      /** Several overlays build it, and the dump is of only one of their clusters. */
      readonly isAmbiguous?: boolean;
    }
  | { readonly relation: 'removed'; readonly after?: undefined }
);

export interface ChangeFinding {
  /** Where it is written now. Without it, the finding stands where the object was taken out. */
  readonly at?: Field;
  /** Where the old value was written. */
  readonly was?: Field;
  /** What to write at `at` to undo the edit; a `value` of undefined removes the field. */
  readonly restore?: { readonly value: Value | undefined };
  /** Plain text that shows the old value. */
  readonly message: string;
  readonly severity?: Severity;
  readonly route?: Route;
}

export interface ChangeContext {
  readonly earlier: Workspace;
  readonly current: Workspace;
  readonly release: Release;
  /** Every change of this comparison. */
  readonly changes: readonly Change[];
  readonly report: (rule: Rule, finding: ChangeFinding) => void;
}

export interface ChangeCheck {
  readonly rules: readonly Rule[];
  readonly run: (change: Change, context: ChangeContext) => void;
}

export const nounOf = ({ kind, role }: KubeObject): string =>
  role === 'storage' ? (KIND_INFO.get(kind)?.noun ?? kind) : kind;

export const qualifiedName = (object: KubeObject): string =>
  object.name === undefined && object.declaredBy
    ? `that of ${object.declaredBy.label}`
    : quoted([namespaceOf(object), nameOf(object)].filter(Boolean).join('/'));

/** Such as `claim "apps/notes"`. */
export function subjectOf(object: KubeObject): string {
  const { declaredBy, name } = object;
  if (declaredBy && name === undefined) return `a ${nounOf(object)} of ${declaredBy.label}`;
  return `${nounOf(object)} ${qualifiedName(object)}${declaredBy ? ` of ${declaredBy.label}` : ''}`;
}

export const shown = (value: Value | undefined): string =>
  value === undefined ? 'unset' : value instanceof Quantity ? valueText(value) : quoted(valueText(value));
