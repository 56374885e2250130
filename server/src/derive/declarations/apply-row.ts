// One row of the table, applied to a chart's values or an operator's resource.
import type { Field } from '../../model/field';
import { amended, entriesOf, fieldOf, isChartDefault, readAs, textOf, type Draft, type DraftMap } from './compose';
import { STAND_IN_KIND } from './declaration';
import { keyMeant } from './ignored-keys';
import { operatorEffects, type OperatorEffects } from './operators';
import { classAsChartsRead, KEPT_BY_HELM, type ClaimParts, type Output } from './output';
import { allHold, allOf, asText, expand, fieldAt, firstSet, holds, sitesAt, type PathScope } from './paths';
import type { ClaimPaths, ClaimRow, ClassRow, OneOrMore, Row, SiteRow, SnapshotRow } from './rows';

export interface RowContext extends Omit<PathScope, 'site'> {
  readonly output: Output;
  /** For messages, such as `the chart grafana`. */
  readonly reader: string;
  /** The row was chosen by the name of a file or folder, so the chart may be another. */
  readonly isGuess: boolean;
  /** The row's defaults are those of another major version of the chart. */
  readonly hasOtherDefaults?: boolean;
}

type SiteContext = RowContext & PathScope;

/** Beyond this many, the instances of an operator's resource are one claim of unknown name. */
const MAX_INSTANCES = 100;

function* scopesOf({ at, when }: SiteRow, context: RowContext): Generator<SiteContext> {
  for (const site of sitesAt(context.root, at)) {
    context.output.covered.add(site.node);
    const scope = { ...context, site, variables: { ...context.variables, key: site.name } };
    if (!site.empty && allHold(scope, when)) yield scope;
  }
}

const PART_KEYS = ['size', 'storageClass', 'accessModes', 'accessMode', 'existingClaim'] as const;

/** Notes the keys beside `paths` that are other words for them. */
export function noteIgnoredKeys(
  paths: ClaimPaths,
  { site, reader, output }: Pick<SiteContext, 'site' | 'reader' | 'output'>,
): void {
  const read = PART_KEYS.flatMap((part) => allOf(paths[part])).filter((path) => /^\w+$/.test(path));
  for (const at of site.entries) {
    const key = at.empty || at.entry?.placeholder ? undefined : keyMeant(at.name, read);
    const meant = key === undefined ? undefined : site.get(key);
    if (meant && (meant.empty || isChartDefault(meant)))
      output.ignoredKeys.push({ at, reader, meant: { key: meant.name } });
  }
}

function claimParts(row: ClaimRow, scope: SiteContext): ClaimParts {
  const { partial, by } = scope.output.subject;
  const part = (paths: OneOrMore | undefined): Field | undefined => {
    const field = firstSet(scope, paths);
    return field && partial && isChartDefault(field) ? undefined : field;
  };
  const nonEmpty = (paths: OneOrMore | undefined): Field | undefined => (part(paths)?.empty ? undefined : part(paths));
  const spec = row.spec === undefined ? undefined : fieldAt(scope, row.spec);
  const fallback = (path: string, value: string | undefined): string | undefined =>
    partial || spec?.at(path).empty === false ? undefined : value;
  const mode = part(row.accessMode) ?? fallback('accessModes', row.defaultAccessMode);
  const given = spec ? nonEmpty(row.size) : part(row.size);
  const size = given && scope.hasOtherDefaults && isChartDefault(given) ? '{{ default size }}' : given;
  const annotations = nonEmpty(row.annotations);
  return {
    name: expand(scope, row.name),
    annotations:
      row.keep && holds(scope, row.keep) ? amended(annotations ?? fieldOf(undefined), KEPT_BY_HELM) : annotations,
    spec,
    size: size ?? fallback('resources.requests.storage', row.defaultSize),
    storageClass: by === 'chart' ? classAsChartsRead(part(row.storageClass)) : part(row.storageClass),
    accessModes: (typeof mode === 'object' ? undefined : part(row.accessModes)) ?? (mode && [mode]),
    more: { volumeMode: nonEmpty(row.volumeMode), volumeName: nonEmpty(row.volumeName) },
  };
}

/** The indexes of the instances that each get a claim. */
function indexesOf({ instances, firstIndex = 0 }: ClaimRow, scope: PathScope): (string | undefined)[] {
  if (instances === undefined) return [undefined];
  const field = fieldAt(scope, instances);
  const count = field.absent ? 1 : field.integer;
  if (count === undefined || count > MAX_INSTANCES) return ['{{ index }}'];
  return Array.from({ length: Math.max(0, count) }, (_, index) => String(firstIndex + index));
}

function declareClaim(row: ClaimRow, scope: SiteContext, effects: OperatorEffects | undefined): void {
  const { output, site, isGuess } = scope;
  if (output.subject.partial && isChartDefault(site)) return;
  const { temporary: isTemporary, fragment: isFragment, partial, managedByOperator } = row;
  const traits = { isGuess, hasKnownKeys: true, isTemporary, isFragment, partial, managedByOperator, effects };
  const setName = expand(scope, row.statefulSet);
  const deploymentName = expand(scope, row.deployment);
  const set = setName && output.workload('StatefulSet', setName, site, traits);
  const deployment = deploymentName && output.workload('Deployment', deploymentName, site, { partial: true });
  const replicas = firstSet(scope, row.replicas) ?? row.defaultReplicas;
  if (set && replicas !== undefined) set.spec = { ...set.spec, replicas };
  const retention = { whenDeleted: expand(scope, row.whenDeleted), whenScaled: expand(scope, row.whenScaled) };
  if (set && (retention.whenDeleted ?? retention.whenScaled))
    set.spec = { ...set.spec, persistentVolumeClaimRetentionPolicy: retention };
  if (!isGuess) noteIgnoredKeys(row, scope);

  const existing = firstSet(scope, row.existingClaim);
  if (existing && !existing.empty) return output.use(existing, set || deployment || undefined);
  for (const index of indexesOf(row, scope)) {
    const parts = claimParts(row, { ...scope, variables: { ...scope.variables, index } });
    if (set) {
      output.claimTemplate(set, parts, site);
      continue;
    }
    const name = asText(parts.name);
    output.claim(parts, site, traits);
    if (name && !row.fragment && (deployment || row.instances)) output.use(name, deployment || undefined);
  }
}

function declareSnapshot(row: SnapshotRow, scope: SiteContext): void {
  const { output, site } = scope;
  const spec = {
    source: { persistentVolumeClaimName: expand(scope, row.claim) ?? '{{ claim }}' },
    volumeSnapshotClassName: fieldAt(scope, row.snapshotClass),
  };
  const metadata = output.metadata(expand(scope, row.name), site);
  output.add({ apiVersion: 'snapshot.storage.k8s.io/v1', kind: 'VolumeSnapshot', metadata, spec }, site, {
    isTemporary: true,
  });
}

const CLASS_KINDS = {
  StorageClass: {
    apiVersion: 'storage.k8s.io/v1',
    driverKey: 'provisioner',
    defaultMark: 'storageclass.kubernetes.io/is-default-class',
    fields: ['reclaimPolicy', 'volumeBindingMode', 'allowVolumeExpansion', 'mountOptions', 'allowedTopologies'],
  },
  VolumeSnapshotClass: {
    apiVersion: 'snapshot.storage.k8s.io/v1',
    driverKey: 'driver',
    defaultMark: 'snapshot.storage.kubernetes.io/is-default-class',
    fields: ['deletionPolicy'],
  },
} as const;

const mapValues = <T>(table: Readonly<Record<string, T>>, change: (value: T) => Draft): DraftMap =>
  Object.fromEntries(Object.entries(table).map(([key, value]) => [key, change(value)]));

const asString = (value: Field | string | undefined): Draft =>
  typeof value === 'object' && typeof value.string !== 'string' && !value.isPlaceholder
    ? readAs(value, textOf(value) ?? '')
    : value;

function parametersOf(row: ClassRow, scope: PathScope): Draft {
  const written = row.parameters === undefined ? undefined : fieldAt(scope, row.parameters);
  if (written?.present && !row.addedParameters && !row.quotesParameters) return written;
  if (written?.isPlaceholder) return written;
  const own = written ? entriesOf(written) : {};
  return {
    ...mapValues(row.addedParameters ?? {}, (patterns) => asString(expand(scope, patterns))),
    ...(row.quotesParameters ? mapValues(own, asString) : own),
  };
}

function declareClass(row: ClassRow, scope: SiteContext): void {
  const { output, site, isGuess } = scope;
  const { kind = 'StorageClass', isDefault = false } = row;
  const { apiVersion, driverKey, defaultMark, fields } = CLASS_KINDS[kind];
  const markedBy = typeof isDefault === 'string' ? fieldAt(scope, isDefault) : undefined;
  const isUnknown = markedBy && (markedBy.isPlaceholder || (output.subject.partial && isChartDefault(markedBy)));
  const isMarked = typeof isDefault === 'string' ? holds(scope, isDefault) : isDefault;
  const markIfKnown = markedBy ? readAs(markedBy, 'true') : 'true';
  const mark = isUnknown ? '{{ default }}' : (isMarked || undefined) && markIfKnown;
  // A template prints these without quotes, so the text "true" is a boolean there.
  const printed = (value: Field | string | undefined): Draft => {
    if (typeof value !== 'object') return value === 'true' || value;
    if (/^(?:true|false)$/.test(value.string ?? '')) return readAs(value, value.string === 'true');
    return value.empty ? undefined : value;
  };
  const draft = {
    apiVersion,
    kind,
    metadata: {
      name: expand(scope, row.name) ?? `{{ ${site.path} }}`,
      annotations: amended(site.get('annotations'), { [defaultMark]: mark }),
    },
    [driverKey]: expand(scope, row.driver) ?? '{{ driver }}',
    parameters: parametersOf(row, scope),
    ...Object.fromEntries(fields.map((key) => [key, printed(site.get(key))])),
    ...mapValues(row.fields ?? {}, (value) => (typeof value === 'boolean' ? value : printed(expand(scope, value)))),
  };
  output.add(draft, site, { isGuess, partial: row.partial, managedByOperator: row.managedByOperator });
}

export function applyRow(row: Row, context: RowContext): void {
  const { output, root, reader } = context;
  for (const claim of row.claims ?? [])
    for (const scope of scopesOf(claim, context)) declareClaim(claim, scope, operatorEffects(row, claim, scope));
  for (const snapshot of row.snapshots ?? [])
    for (const scope of scopesOf(snapshot, context)) {
      output.covered.add(fieldAt(scope, snapshot.snapshotClass).node);
      declareSnapshot(snapshot, scope);
    }
  for (const defined of row.classes ?? []) for (const scope of scopesOf(defined, context)) declareClass(defined, scope);
  for (const use of row.uses ?? []) for (const { site } of scopesOf({ at: use }, context)) output.use(site);
  for (const template of row.podTemplate ? sitesAt(root, row.podTemplate) : []) {
    output.covered.add(template.node);
    const metadata = { generateName: output.subject.name, namespace: output.subject.namespace };
    output.add({ apiVersion: 'v1', kind: STAND_IN_KIND, metadata, template }, root);
  }
  for (const [wrong, path] of Object.entries(row.misplaced ?? {}))
    for (const at of sitesAt(root, wrong)) {
      output.covered.add(at.node);
      if (!at.empty)
        output.ignoredKeys.push({ at, reader, meant: { path: root.path ? `${root.path}.${path}` : path } });
    }
}
