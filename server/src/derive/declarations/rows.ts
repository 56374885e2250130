// Typed access to the table of charts and operators. docs/declarations.md describes each key.
import charts from '../../../../schemas/declarations-charts.json';
import classCharts from '../../../../schemas/declarations-drivers.json';
import operators from '../../../../schemas/declarations-operators.json';
import { cached } from '../../text/cached';
import type { DraftMap } from './compose';

export type OneOrMore = string | readonly string[];

export interface SiteRow {
  readonly at: string;
  readonly when?: OneOrMore;
  readonly managedByOperator?: boolean;
}

/**
 * - `removal`: the resource is deleted, as it also is when it gets another name or namespace.
 * - `entryRemoval`: the resource stays, and the entry that declares the claim is dropped or renamed.
 * - `scaleDown`: the number of instances falls.
 * - `otherChange`: anything else in a claim or in the list of claim templates changes.
 */
export type OperatorEdit =
  'removal' | 'entryRemoval' | 'scaleDown' | 'growth' | 'shrinking' | 'classChange' | 'otherChange';

export interface EffectRow {
  readonly when?: OneOrMore;
  /**
   * - `deletes`: the claims are deleted with their data.
   * - `keeps`: the claims stay behind, unused.
   * - `strands`: the claims stay behind, and the application goes on without their data.
   * - `migrates`: the claims are deleted, but other instances have their data by then.
   * - `refuses`: the operator or its webhook rejects the edit.
   * - `ignores`: the claims that exist stay as they are.
   * - `applies`: the claims are updated, if the API server allows it.
   */
  readonly effect: 'deletes' | 'keeps' | 'strands' | 'migrates' | 'refuses' | 'ignores' | 'applies';
  /** A whole sentence that tells users what happens, and why. */
  readonly reason: string;
  /**
   * The operator's own safe way to make the edit. `{name}` stands for the name of the resource.
   * `@retain`, `@grow`, `@orphan` and `@apply` stand for steps that routes spell out, with their commands.
   */
  readonly steps?: readonly string[];
}

type EditRows = Partial<Record<OperatorEdit, readonly EffectRow[]>>;

/** Paths to the parts of a claim. */
export interface ClaimPaths {
  readonly size?: OneOrMore;
  readonly storageClass?: OneOrMore;
  readonly accessModes?: OneOrMore;
  readonly accessMode?: OneOrMore;
  readonly volumeMode?: OneOrMore;
  readonly volumeName?: OneOrMore;
  readonly existingClaim?: OneOrMore;
}

export interface ClaimRow extends SiteRow, ClaimPaths {
  readonly name?: OneOrMore;
  readonly spec?: string;
  readonly annotations?: string;
  readonly keep?: string;
  readonly defaultSize?: string;
  readonly defaultAccessMode?: string;
  readonly statefulSet?: OneOrMore;
  readonly deployment?: OneOrMore;
  readonly replicas?: string;
  readonly defaultReplicas?: number;
  readonly instances?: string;
  readonly firstIndex?: number;
  readonly edits?: EditRows;
  readonly temporary?: boolean;
  readonly partial?: boolean;
  readonly fragment?: boolean;
  /** The policy of its StatefulSet, as patterns. */
  readonly whenDeleted?: OneOrMore;
  readonly whenScaled?: OneOrMore;
}

export interface SnapshotRow extends SiteRow {
  readonly name: OneOrMore;
  readonly claim: OneOrMore;
  readonly snapshotClass: string;
}

export interface ClassRow extends SiteRow {
  readonly kind?: 'StorageClass' | 'VolumeSnapshotClass';
  readonly name: OneOrMore;
  readonly driver: OneOrMore;
  readonly isDefault?: string | boolean;
  readonly parameters?: string;
  readonly addedParameters?: Readonly<Record<string, OneOrMore>>;
  readonly quotesParameters?: boolean;
  readonly fields?: Readonly<Record<string, OneOrMore | boolean>>;
  readonly partial?: boolean;
}

export interface Row {
  readonly chart?: OneOrMore;
  readonly repository?: OneOrMore;
  readonly group?: string;
  readonly kind?: OneOrMore;
  /** A ConfigMap, and the key whose YAML the row's paths count from. */
  readonly configMap?: { readonly name: string; readonly key: string };
  /** What the row was checked against. */
  readonly source?: string;
  /** The name of the operator, for messages. */
  readonly operator?: string;
  /** The labels of all its claims, such as `cnpg.io/cluster={name}`. */
  readonly selector?: string;
  readonly edits?: EditRows;
  /** Paths, any of which tells this chart's values from every other's. */
  readonly signature?: readonly string[];
  /** Names code that reads the values, for a chart whose names no pattern can give. */
  readonly reader?: 'app-template';
  readonly defaults?: DraftMap;
  /** The version of the chart that `defaults` are those of. */
  readonly version?: string;
  /** The defaults that were different before some version, the earliest first. */
  readonly earlier?: readonly { readonly before: string; readonly defaults: DraftMap }[];
  /** Patterns that take the place of `{$fullname}` and of the release's namespace, where their parts are set. */
  readonly fullname?: OneOrMore;
  readonly namespace?: OneOrMore;
  readonly fullnameLength?: number;
  readonly subcharts?: Readonly<Record<string, string>>;
  readonly claims?: readonly ClaimRow[];
  readonly uses?: readonly string[];
  readonly snapshots?: readonly SnapshotRow[];
  readonly classes?: readonly ClassRow[];
  readonly podTemplate?: string;
  readonly misplaced?: Readonly<Record<string, string>>;
}

export const ROWS = [...charts, ...classCharts, ...operators] as unknown as readonly Row[];

// They publish charts under other projects' names, with values of their own.
const REPACKAGERS = /bitnami|truecharts|trueforge/i;

const names = (value: OneOrMore | undefined, name: string): boolean =>
  typeof value === 'string' ? value === name : value?.includes(name) === true;

export function rowForChart(rows: readonly Row[], chart: string, repository: string): Row | undefined {
  const isPublisher = (row: Row): boolean =>
    row.repository === undefined
      ? !ROWS.includes(row) || !REPACKAGERS.test(repository)
      : [row.repository].flat().some((part) => repository.toLowerCase().includes(part.toLowerCase()));
  return rows.find((row) => (names(row.chart, chart) || row.chart === '*') && isPublisher(row));
}

export const kindsIn = cached((rows: readonly Row[]) => new Set(rows.flatMap(({ kind = [] }) => kind)));

export const rowForKind = (rows: readonly Row[], group: string, kind: string): Row | undefined =>
  kindsIn(rows).has(kind) ? rows.find((row) => names(row.kind, kind) && (row.group ?? group) === group) : undefined;
