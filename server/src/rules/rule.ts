import type { ClusterSettings, Severity } from '../model/settings';
import type { Edit } from '../model/edits';
import type { Field } from '../model/field';
import type { Span } from '../syntax/nodes';
import type { KubeObject } from '../model/objects';
import type { ObjectLookup } from '../workspace/object-lookup';

export type { Severity };

export interface Rule {
  /** Kebab-case, and never changed: users keep it in comments and configuration. */
  readonly code: string;
  readonly severity: Severity;
  /** One line of plain text. */
  readonly summary: string;
  /** Markdown for the rules page: what happens in the cluster, and what to do. */
  readonly description: string;
  /** Another release of Kubernetes may take the same object without this finding. */
  readonly dependsOnRelease?: true;
  /** It says that something was not checked, so no comment or setting hides it. */
  readonly silenceable?: false;
  /** A claim stays Pending while this stands. The words follow "Pending:" in the status report. */
  readonly blocksBinding?: string;
}

export interface Fix {
  readonly title: string;
  /** From `model/edits`. Undefined where the text's form allows no clean edit; the fix is then not offered. */
  readonly edits: readonly Edit[] | undefined;
  /** The one right answer. "Fix all" applies it, unless it has a warning or changes an immutable field. */
  readonly safe?: boolean;
  /** The likeliest answer, which editors pick first. Default: `safe`. A fix with a warning is never preferred. */
  readonly preferred?: boolean;
  /** What it can cost, as a clause that is shown after the title. Immutable fields get theirs without this. */
  readonly warning?: string;
  /** The server accepts this edit of an existing object, although it touches an immutable field. */
  readonly acceptedAsUpdate?: boolean;
  /** It changes only the indentation of lines, so its edits name no value that they mean to set. */
  readonly isReindent?: boolean;
}

export interface FindingInput {
  readonly at: Field;
  /** What to underline: the value (default), the key, or an exact span. */
  readonly on?: 'key' | 'value' | Span;
  /** Plain text that names the key or value at fault and says what would be right. */
  readonly message: string;
  /** Where this case is milder or graver than the rule's usual one. */
  readonly severity?: Severity;
  /** It is set where this case depends on the release, although the rule's others do not. */
  readonly dependsOnRelease?: boolean;
  /** The path that this mistake leaves unset, so that its absence is not reported as a second one. */
  readonly explainsMissingPath?: string;
  readonly fixes?: () => readonly Fix[];
  readonly related?: readonly { readonly object: KubeObject; readonly at: Field; readonly message: string }[];
}

export interface Context extends ClusterSettings {
  readonly report: (rule: Rule, finding: FindingInput) => void;
}

export interface RelationContext extends Context {
  readonly lookup: ObjectLookup;
  /** What the checks that ran before this one found on the same object. */
  readonly earlier?: readonly (Pick<FindingInput, 'message' | 'related'> & {
    readonly rule: Rule;
    readonly severity: Severity;
  })[];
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
  /** Those that no check of its own reports. */
  readonly rules?: readonly Rule[];
  readonly relationChecks?: readonly RelationCheck[];
}
