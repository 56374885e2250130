import type { Release } from '../catalog/releases';

/** error: Kubernetes refuses it. warning: accepted, but not what was meant. info: explains a state. hint: a guess. */
export type Severity = 'error' | 'warning' | 'info' | 'hint';

/** The user's choice, by rule code. */
export type Severities = Readonly<Record<string, Severity | 'off' | undefined>>;

/** The cluster that a file is validated against. */
export interface ClusterSettings {
  readonly release: Release;
  /** False where the release is only our default, so that nothing automatic may rest on it. */
  readonly isReleaseChosen: boolean;
  /** The names of its classes, where the user has listed them. */
  readonly storageClasses?: readonly string[];
}
