// Importing an object that exists. Pulumi compares the program with the live object, and replaces a claim or a volume
// over a field that the cluster filled in, so the program has to ignore each of those.
import { EVERY_ITEM, KIND_INFO, type KindInfo } from '../catalog/kinds';
import { valueAt } from './members';
import type { ResourceForm } from './model';
import type { ResourceInput } from './read/resource-input';
import type { Sdk } from './sdk';

export interface Adoption {
  readonly importId: string;
  readonly ignoreChanges: readonly string[];
}

/** Controllers add to these. */
const SHARED_METADATA = ['metadata.annotations', 'metadata.finalizers'];

/** What a controller or an admission plugin fills in where it is unset, beyond the defaults and set-once fields of the kinds table. */
const FILLED_IN = new Map([
  ['PersistentVolume', ['spec.claimRef']],
  ['CSINode', ['metadata.ownerReferences']],
  ['VolumeSnapshot', ['spec.volumeSnapshotClassName']],
  ['Namespace', ['metadata.labels', 'spec']],
  ['Secret', ['type']],
  ['Service', ['spec.clusterIP', 'spec.clusterIPs']],
  ['Deployment', ['spec.replicas']],
  ['StatefulSet', ['spec.replicas', 'spec.revisionHistoryLimit', 'spec.serviceName']],
  ['Job', ['metadata.labels', 'spec.completions', 'spec.parallelism', 'spec.selector']],
]);

/** The server adds defaults deep inside these, and the provider replaces the object over any difference in them. */
const IMMUTABLE_WITH_DEFAULTS = new Map([
  ['Pod', ['spec']],
  ['Job', ['spec.template']],
  ['StatefulSet', ['spec.volumeClaimTemplates']],
  ['RoleBinding', ['roleRef']],
  ['ClusterRoleBinding', ['roleRef']],
]);

/** The server copies either into the other. */
const DATA_SOURCES = ['spec.dataSource', 'spec.dataSourceRef'];

const fieldsSetByCluster = ({ defaults, updates, serverSet }: KindInfo): string[] =>
  [...defaults, ...updates.filter(({ rule }) => rule === 'once'), ...serverSet]
    .filter(({ steps }) => steps[0] !== 'status' && steps[0] !== 'metadata' && !steps.includes(EVERY_ITEM))
    .map(({ path }) => path);

function pathsToIgnore({ kind, inputs }: ResourceInput, isInSchema: boolean): string[] {
  const isWritten = (path: string): boolean => path === '' || valueAt(inputs, path.split('.')) !== undefined;
  // Of a kind that is not in its schema the provider reads only the name, so all else would count as a change.
  if (!isInSchema) {
    const metadata = ['labels', 'annotations', 'finalizers', 'ownerReferences'].map((key) => `metadata.${key}`);
    return [...metadata.filter(isWritten), ...inputs.map(({ key }) => key).filter((key) => key !== 'metadata')];
  }
  const info = KIND_INFO.get(kind);
  const reservations = info?.references
    .filter(({ reserves }) => reserves)
    .map(({ steps }) => steps.slice(0, -1).join('.'));
  const whole = [...(reservations ?? []), ...(IMMUTABLE_WITH_DEFAULTS.get(kind) ?? [])];
  const unset = [
    ...(info ? fieldsSetByCluster(info) : []),
    ...(FILLED_IN.get(kind) ?? []),
    ...(DATA_SOURCES.some(isWritten) ? DATA_SOURCES : []),
  ].filter((path) => !isWritten(path) && isWritten(path.replace(/\.?[^.]*$/, '')));
  const isAnnotatedByControllers = info?.holdsData === true || kind === 'VolumeAttachment' || kind === 'CSINode';
  const metadata = SHARED_METADATA.filter((path) => isAnnotatedByControllers || !isWritten(path));
  const paths = [...new Set([...metadata, ...whole, ...unset])];
  return paths.filter((path) => !paths.some((other) => path.startsWith(`${other}.`)));
}

/** Undefined, with a warning, for an object that cannot be imported. */
export function adoptionOf(input: ResourceInput, form: ResourceForm, sdk: Sdk): Adoption | undefined {
  const { name, targetNamespace, root, reporter, kind, apiVersion } = input;
  if (!name || form.kind === 'group') {
    const cause = name
      ? 'a ConfigGroup cannot import what it holds, so Pulumi will try to create it. Convert it to another language to adopt it'
      : 'it has no name';
    reporter.say('warning', root.keySpan, `This object is not adopted: ${cause}.`);
    return undefined;
  }
  const isInSchema = sdk.resource(apiVersion, kind) !== undefined;
  if (!isInSchema) {
    const advice = 'To have Pulumi manage one, take it off ignoreChanges after the import.';
    reporter.say(
      'note',
      root.keySpan,
      `Pulumi imports only the name of a ${kind}, so its fields are ignored. ${advice}`,
    );
  } else if (kind === 'PersistentVolume') {
    reporter.say(
      'note',
      root.keySpan,
      'A provisioner owns the fields of the volumes that it created. To change one later, such as the reclaim policy, take it over with PULUMI_K8S_ENABLE_PATCH_FORCE=true pulumi up.',
    );
  }
  return {
    importId: targetNamespace ? `${targetNamespace}/${name}` : name,
    ignoreChanges: pathsToIgnore(input, isInSchema),
  };
}

export const ADOPTION_COMMENT = [
  'The ignored fields are those that the cluster may have filled in, or that',
  'an import does not read. Without those lists, Pulumi could replace an',
  'imported object. An edit to a listed field has no effect while it is listed.',
];
