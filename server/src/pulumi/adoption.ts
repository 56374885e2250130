// Importing an object that exists. Pulumi compares the program with the live object, and replaces a claim or a volume
// over a field that the cluster filled in, so the program has to ignore each of those.
import { EVERY_ITEM, KIND_INFO, type KindInfo } from '../catalog/kinds';
import type { Advice } from './heading';
import { valueAt } from './members';
import type { ProgramResource, ResourceForm } from './model';
import { describeFound } from './read/found';
import { isRelease, RELEASE, type ResourceInput } from './read/resource-input';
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

const filledInPaths = (kind: string): string[] => {
  const info = KIND_INFO.get(kind);
  return [...(info ? fieldsSetByCluster(info) : []), ...(FILLED_IN.get(kind) ?? [])];
};

/** The fields that are written as `""` and that the cluster fills in all the same, whoever creates the object. */
export function emptyFilledIn({ kind, group, inputs }: ResourceInput): string[] {
  const meant = KIND_INFO.get(kind)?.emptyDiffersFromUnset.map(({ path }) => path) ?? [];
  return (group ? [] : filledInPaths(kind)).filter((path) => {
    const value = valueAt(inputs, path.split('.'));
    return value?.kind === 'scalar' && value.value === '' && !meant.includes(path);
  });
}

function pathsToIgnore(input: ResourceInput, isInSchema: boolean): string[] {
  const { kind, inputs, root } = input;
  const isWritten = (path: string): boolean => path === '' || valueAt(inputs, path.split('.')) !== undefined;
  // Of a kind that is not in its schema the provider reads only the name, so all else would count as a change.
  if (!isInSchema) {
    const metadata = ['labels', 'annotations', 'finalizers'].map((key) => `metadata.${key}`);
    return [...metadata.filter(isWritten), ...inputs.map(({ key }) => key).filter((key) => key !== 'metadata')];
  }
  const info = KIND_INFO.get(kind);
  const reservations = info?.references
    .filter(({ reserves }) => reserves)
    .map(({ steps }) => steps.slice(0, -1).join('.'));
  const whole = [...(reservations ?? []), ...(IMMUTABLE_WITH_DEFAULTS.get(kind) ?? [])];
  const unset = [...filledInPaths(kind), ...(DATA_SOURCES.some(isWritten) ? DATA_SOURCES : [])].filter(
    (path) => !isWritten(path) && isWritten(path.replace(/\.?[^.]*$/, '')),
  );
  const isAnnotatedByControllers = info?.holdsData === true || kind === 'VolumeAttachment' || kind === 'CSINode';
  const metadata = SHARED_METADATA.filter((path) => isAnnotatedByControllers || !isWritten(path));
  const owners = root.at('metadata.ownerReferences').present ? ['metadata.ownerReferences'] : [];
  const paths = [...new Set([...metadata, ...owners, ...whole, ...unset, ...emptyFilledIn(input)])];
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
  const importId = targetNamespace ? `${targetNamespace}/${name}` : name;
  if (importId.includes('${')) {
    const advice = 'Set the variable in postBuild.substitute, or convert a dump of the object.';
    reporter.say(
      'error',
      root.keySpan,
      `${describeFound(input)} cannot be adopted, since its name is not known. ${advice}`,
    );
    return undefined;
  }
  if (isRelease(input)) return { importId, ignoreChanges: [] };
  const isInSchema = sdk.resource(apiVersion, kind) !== undefined;
  if (!isInSchema) {
    const advice = 'To have Pulumi manage one, take it off ignoreChanges after the import.';
    reporter.say(
      'note',
      root.keySpan,
      `Pulumi imports only the name of a custom resource, so its fields are ignored. ${advice}`,
    );
  }
  return { importId, ignoreChanges: pathsToIgnore(input, isInSchema) };
}

/** The kinds that the provider replaces over a field that only an import ignores. */
const REPLACED_WITHOUT_IGNORING = new Set([
  'PersistentVolumeClaim',
  'PersistentVolume',
  'Secret',
  'Service',
  ...IMMUTABLE_WITH_DEFAULTS.keys(),
]);

/** For a program that creates its objects. */
export function adviceWithoutImport(resources: readonly ProgramResource[]): Advice[] {
  const isAtRisk = resources.some(({ kind, patch }) => !patch && REPLACED_WITHOUT_IGNORING.has(kind));
  const text = 'If a stack has adopted these objects, convert with --import again: this program would replace them.';
  return isAtRisk ? [{ text, commands: [] }] : [];
}

/** What the first preview shows, and how life goes on after it. */
export function adviceOnImport(resources: readonly ProgramResource[]): Advice[] {
  const adopted = resources.filter(({ importId }) => importId !== undefined);
  if (adopted.length === 0) return [];
  const hasRelease = adopted.some(({ apiVersion }) => apiVersion === RELEASE.apiVersion);
  const plan = [
    `The first preview shows ${adopted.length === 1 ? 'one import' : `${adopted.length} imports`}.`,
    "It may also show updates that drop the server's defaults, or labels and annotations that the program lacks; those change no spec.",
    ...(hasRelease ? ['A Release also shows an update, which is a helm upgrade with the same values.'] : []),
    'Any other update, and any replace, means that the cluster differs from these files: correct the program, and keep protect.',
  ];
  const ignored = [
    'The ignored fields are those that the cluster may have filled in, or that an import does not read.',
    'An edit to one has no effect while it is listed.',
    'Keep the lists, and convert again only with --import, or Pulumi plans to replace what it has adopted.',
  ];
  const firstEdit =
    "kubectl, Flux, Helm or a provisioner still owns the fields that it wrote. So the first edit of each, such as a claim's size or a volume's reclaim policy, has to take it over, once:";
  return [
    { text: plan.join(' '), commands: [] },
    { text: ignored.join(' '), commands: [] },
    { text: firstEdit, commands: ['PULUMI_K8S_ENABLE_PATCH_FORCE=true pulumi up'] },
  ];
}
