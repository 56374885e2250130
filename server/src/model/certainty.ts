// How certain it is that an object, as Kubestow has it, is what the cluster gets.

/** A reason why an object may not be what is applied. An object with no doubts is certain. */
export type Doubt =
  /** It changes another object, so it is checked for what it has and not for what it lacks. */
  | 'patch'
  /** It holds settings for some object, and is not known to be an object itself. */
  | 'fragment'
  /** Its text does not parse, so it was read as well as it could be. */
  | 'broken'
  /** A template decides which of its keys exist. */
  | 'template'
  /** A dump breaks off in it or right after it, so its last keys may be missing. */
  | 'cut-off'
  /** A step of a build, a chart or an operator that cannot be followed may add to it. */
  | 'unfollowed'
  /** It is recognised only by its shape or by its file's name, so nothing about it is an error. */
  | 'guess'
  /** kubectl never sends it, because a `---` is missing. */
  | 'not-sent'
  /** It comes from a chart or a values file that nothing is known to install. */
  | 'not-installed';

export interface Doubted {
  readonly doubts: readonly Doubt[];
}

/** The doubts whose conditions hold. */
export const doubtsWhere = (conditions: Partial<Record<Doubt, boolean>>): Doubt[] =>
  (Object.keys(conditions) as Doubt[]).filter((doubt) => conditions[doubt]);

export const hasDoubt = ({ doubts }: Doubted, ...reasons: readonly Doubt[]): boolean =>
  doubts.some((doubt) => reasons.includes(doubt));

/** It is no object of its own, so nothing can refer to it. */
export const isPatch = (object: Doubted): boolean => hasDoubt(object, 'patch', 'fragment');

/** A key that it lacks is unknown, not absent. */
export const mayLackKeys = (object: Doubted): boolean =>
  hasDoubt(object, 'patch', 'fragment', 'template', 'cut-off', 'unfollowed', 'guess');

/** Its text does not show a whole object. */
export const isIncomplete = (object: Doubted): boolean => hasDoubt(object, 'patch', 'fragment', 'broken', 'template');

/** Its build changes it in a way that cannot be followed. */
export const mayChangeInBuild = (object: Doubted & { readonly build?: unknown }): boolean =>
  object.build !== undefined && mayLackKeys(object);

/** Other objects can be judged against it. */
export const isReliable = (object: Doubted & { readonly build?: unknown }): boolean =>
  !isIncomplete(object) && !mayChangeInBuild(object);
