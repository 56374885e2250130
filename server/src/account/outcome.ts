// The account of an edit: what becomes of each object, who does that and why, and what becomes of its data.
import type { Policy } from '../cluster/updates/reclaim';
import type { ObjectUpdate, UpdateRefusal } from '../cluster/updates/refusals';
import type { Field } from '../model/field';
import type { KubeObject } from '../model/objects';
import type { Span } from '../syntax/nodes';

export type Action =
  | 'unchanged'
  | 'created'
  | 'updated'
  /** The API server refuses the manifest, so the cluster stays as it is. */
  | 'refused'
  | 'deleted'
  /** It is deleted, and a new object of the same name takes its place. */
  | 'recreated'
  /** It stays in the cluster with its data, but what used it no longer does. */
  | 'left-behind'
  /** It leaves the files or its owner, and a setting keeps it. */
  | 'kept'
  | 'not-judged';

/** `manual` stands for whatever applies files that no Flux Kustomization or Argo CD Application is seen to apply. */
export type Tool = 'flux' | 'argo' | 'application-set' | 'helm' | 'operator' | 'manual';

/** A resource that has a tool create other resources. */
export interface Owner {
  readonly tool: Tool;
  /** Such as `Flux Kustomization apps`. */
  readonly label: string;
  /** The Kustomization, Application, ApplicationSet, HelmRelease or custom resource, as it is built. */
  readonly root: Field;
}

export interface Cause {
  /** `kubernetes` is one of the cluster's own controllers. */
  readonly tool: Tool | 'kubernetes';
  /** The label of the owner that acts, if there is one. */
  readonly owner?: string;
  /** The field that decides it, in the baseline or in the current files. It is absent where a default does. */
  readonly setting?: Field;
  /** Whole sentences, in which "it" is the object. */
  readonly text: string;
  /** The file that keeps the object from being judged. */
  readonly brokenUri?: string;
}

/** What the edit does to the object in the files. */
export type Change =
  | 'none'
  | 'addition'
  | 'edit'
  | 'removal'
  /** It gets another name or namespace. */
  | 'rename'
  /** It stays in the files, but an owner above it is replaced or moved. */
  | 'handover'
  /** It stays in the files, but its Namespace is deleted. */
  | 'namespace'
  | 'scale-down'
  /** It stays in the files, and a tool deletes it in order to apply it. */
  | 'replacement';

export type DataFate =
  /** The object stays, and so does its data. */
  | 'intact'
  /** The object is deleted, and a policy of `Retain` keeps its disk or snapshot. */
  | 'retained'
  /** The object is deleted, and an operator keeps the same data in other claims. */
  | 'replicated'
  | 'lost'
  /** The files do not show the policy, or the edit could not be judged. */
  | 'may-be-lost';

export interface JudgedRefusal extends UpdateRefusal {
  /** For a claim of a StatefulSet, this is the edit of the StatefulSet. */
  readonly edit: ObjectUpdate;
  /**
   * `likely`: a guess or a chart's default is involved. `possible`: it depends on what the cluster has filled in.
   * `unlikely`: nothing in the files suggests it, but they cannot rule it out.
   */
  readonly likelihood: 'certain' | 'likely' | 'possible' | 'unlikely';
  readonly text: string;
  /** The setting that causes it, where that is not the field at `steps`. */
  readonly at?: Field;
  /** The class that would have to allow expansion. */
  readonly className?: string;
}

/** A place at which the API server refuses an object as it stands. */
export interface Mistake {
  /** The code of the rule that reports it. */
  readonly code: string;
  readonly path: string;
  readonly span: Span;
  readonly text: string;
  /** `name`: no such object can exist. `shape`: a key is unknown or missing, which a client may get past. */
  readonly type: 'name' | 'value' | 'shape';
}

/** Something that kept the data until this edit. */
export interface LostSafeguard {
  readonly type: 'policy' | 'mark' | 'backup';
  /** In the current files. Undefined if the whole resource is gone. */
  readonly at?: Field;
  readonly was: Field;
  /** The baseline's object that has `was`, where that is another one. */
  readonly holder?: KubeObject;
  /** Another version of a chart takes it away, so the author of the edit may not know. */
  readonly isByChart?: boolean;
  readonly text: string;
}

export interface Outcome {
  readonly action: Action;
  readonly change: Change;
  /** A short name. It is empty where the files do not tell clusters apart. */
  readonly cluster: string;
  /** A claim of a StatefulSet is its template under the claim's name, with the StatefulSet as its `owner`. */
  readonly before?: KubeObject;
  readonly after?: KubeObject;
  /** For a claim of a StatefulSet, the StatefulSet as it is now. It may no longer have the claim. */
  readonly statefulSet?: KubeObject;
  /** Classes and workloads hold none. They have an outcome because their edits bear on claims. */
  readonly holdsData: boolean;
  /** `before` comes from a cluster, and not from earlier manifests. */
  readonly isDump: boolean;
  /** It is still written, but nothing applies it any more. */
  readonly isUnbuilt?: boolean;
  /** False for a race, a difference between releases of a controller, or a tool that the files do not name. */
  readonly isCertain: boolean;
  /** It is set unless the object is unchanged, created, updated or refused. */
  readonly cause?: Cause;
  /** The edited field that sets it off, such as the new name of an owner, and the same field in the baseline. */
  readonly trigger?: { readonly at: Field; readonly was?: Field };
  /** The resource that leaves the baseline's files and takes the object along, such as its Namespace or an owner. */
  readonly removed?: Field;
  readonly data: DataFate;
  /** The reclaim or deletion policy that decides `data`. */
  readonly policy?: Policy;
  /** Those of `before`, or of a new object, the nearest first. */
  readonly owners: readonly Owner[];
  readonly refusals: readonly JudgedRefusal[];
  /** Those that the edit brings into the manifest. */
  readonly mistakes?: readonly Mistake[];
  readonly lostSafeguards: readonly LostSafeguard[];
}

export interface GapOwner {
  readonly cluster: string;
  readonly kind: string;
  readonly namespace: string;
  readonly name: string;
}

/** A part of the edit whose objects are not known, so that they have no outcome. */
export interface Gap {
  readonly uri: string;
  /** Counts from 0. */
  readonly line: number;
  /** The line is one of the baseline. */
  readonly isInBaseline?: boolean;
  /** The baseline's version of the file cannot be read, which no other finding says. */
  readonly isUnreadable?: boolean;
  /** The resource whose edit may delete claims that have no outcome, or whose outcome does not show it. */
  readonly atRisk?: GapOwner;
  readonly text: string;
}

export interface Account {
  readonly outcomes: readonly Outcome[];
  readonly gaps: readonly Gap[];
}

/** The object as the baseline has it, or else as it is created. */
export const objectOf = ({ before, after }: Outcome): KubeObject => (before ?? after) as KubeObject;

/** The manifest that now stands for the object. */
export const manifestOf = ({ statefulSet, after }: Outcome): KubeObject | undefined => statefulSet ?? after;

export const losesData = ({ holdsData, data }: Outcome): boolean =>
  holdsData && (data === 'lost' || data === 'may-be-lost');
