// What is known of how a declared object came about.
import { hasDoubt } from '../../model/certainty';
import type { Field } from '../../model/field';
import type { Declarer, KubeObject } from '../../model/objects';
import type { OperatorEffects } from './operators';

/** A key that nothing reads. */
export interface IgnoredKey {
  readonly at: Field;
  /** For messages, such as `the chart grafana`. */
  readonly reader: string;
  /** The key that is read beside it, or the path where it belongs. */
  readonly meant?: { readonly key: string } | { readonly path: string };
}

export interface Declaration extends Declarer {
  /** A chart's objects are applied as they are. An operator decides for itself what to do with an edit. */
  readonly by: 'chart' | 'operator';
  /** The values that the object is made from. */
  readonly site: Field;
  /** The keys that a chart or an operator reads here are in the table, or were learnt from the chart. */
  readonly hasKnownKeys: boolean;
  /** A cache or a work area: deleting it loses nothing. */
  readonly isTemporary: boolean;
  /** What the operator does to the claim on each kind of edit. An edit that is not listed has an unknown effect. */
  readonly effects?: OperatorEffects;
  readonly ignoredKeys?: readonly IgnoredKey[];
}

/** The kind of the object that carries `ignoredKeys`. */
export const VALUES_KIND = 'Values';

/** The kind of the workload that stands for the pods of a release or resource, where their own workload is not known. */
export const STAND_IN_KIND = 'PodTemplate';

export const declarationOf = ({ declaredBy }: KubeObject): Declaration | undefined =>
  declaredBy as Declaration | undefined;

/** A values file that is read alone says less than the release that installs it. `ofItsFile` are the objects to which that file gives a value. */
export const isSuperseded = (object: KubeObject, ofItsFile: readonly KubeObject[]): boolean =>
  hasDoubt(object, 'not-installed') &&
  ofItsFile.some((other) => other.declaredBy !== undefined && !hasDoubt(other, 'not-installed'));
