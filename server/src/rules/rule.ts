import type { Release } from '../catalog/releases';
import type { Edit } from '../manifest/edits';
import type { Field } from '../manifest/field';
import type { Span } from '../manifest/nodes';
import type { KubeObject } from '../manifest/objects';
import type { Neighbours } from '../workspace/neighbours';

/** error: Kubernetes refuses it. warning: accepted, but not what was meant. info: explains a state. hint: a guess. */
export type Severity = 'error' | 'warning' | 'info' | 'hint';

export interface Rule {
  /** Kebab-case, and never changed: users keep it in comments and configuration. */
  readonly code: string;
  readonly severity: Severity;
  /** One line of plain text. */
  readonly summary: string;
  /** Markdown for the rules page: what happens in the cluster, and what to do. */
  readonly description: string;
}

export interface Fix {
  readonly title: string;
  /** Relative to the object's unit. Undefined where the text's form allows no clean edit; the fix is then not offered. */
  readonly edits: readonly Edit[] | undefined;
  /** The one right answer, so "fix all" may apply it unasked. */
  readonly safe?: boolean;
}

export interface Report {
  readonly at: Field;
  /** What to underline: the value (default), the key, or an exact span. */
  readonly on?: 'key' | 'value' | Span;
  /** Plain text that names the key or value at fault and says what would be right. */
  readonly message: string;
  /** Where this case is milder or graver than the rule's usual one. */
  readonly severity?: Severity;
  /** The path that this mistake leaves unset, so that its absence is not reported as a second one. */
  readonly accountsFor?: string;
  readonly fixes?: () => readonly Fix[];
  readonly related?: readonly { readonly object: KubeObject; readonly at: Field; readonly message: string }[];
}

export interface Context {
  readonly release: Release;
  readonly report: (rule: Rule, report: Report) => void;
}

export interface RelationContext extends Context {
  readonly neighbours: Neighbours;
}

/** Looks at one object alone. Its findings are kept until that object's text changes. */
export interface Check<C extends Context = Context> {
  /** Every rule that it can report. */
  readonly rules: readonly Rule[];
  /** A claim template has the kind PersistentVolumeClaim; a workload, its own. Default: all that has a schema. */
  readonly kinds?: readonly string[];
  readonly run: (object: KubeObject, context: C) => void;
}

/** Also looks at other objects. It runs again when one that it asked for changes. */
export type RelationCheck = Check<RelationContext>;

/** What a folder of rules exports. */
export interface RuleGroup {
  /** Its heading on the rules page. */
  readonly title: string;
  readonly checks: readonly Check[];
  readonly relationChecks?: readonly RelationCheck[];
}
