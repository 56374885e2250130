// Decides from a document's content what it is meant to be. When unsure, it is not ours.
import { distance } from 'fastest-levenshtein';
import { MANIFEST_WORDS, VALUES_WORDS } from './storage-words';
import { nearest } from '../text/spelling';
import { KIND_INFO } from '../catalog/kinds';
import { groupOf, KINDS, objectType } from '../catalog/structure';
import type { ChunkText } from '../syntax/nodes';
import type { Field } from './field';
import { mayHoldRelated } from './related-kinds';

/** Where each workload keeps its pod's spec. */
export const POD_SPEC_PATHS: ReadonlyMap<string, string> = new Map(
  [...KIND_INFO.values()].flatMap(({ name, podSpec }) => (podSpec ? [[name, podSpec] as const] : [])),
);
const WORKLOAD_GROUPS = ['', 'apps', 'batch', 'extensions'];

/** Kinds that say why storage is stuck. */
const EVIDENCE_KIND = /^(Event|Pod|Node|ResourceQuota)(List)?$/;
const isEvidence = (kind: string, apiVersion: string): boolean =>
  EVIDENCE_KIND.test(kind) && /^(?:events\.k8s\.io\/\w+|v1)$/.test(apiVersion);

/** The kind of the items of an EventList, a PodList and the like, as the API itself returns them. */
export function evidenceKindListed(root: Field): string | undefined {
  const kind = root.get('kind').string ?? '';
  return kind.endsWith('List') && isEvidence(kind, root.get('apiVersion').string ?? '')
    ? kind.slice(0, -'List'.length)
    : undefined;
}

const STORAGE_KINDS = [...KIND_INFO.values()].filter(({ role }) => role === 'storage');
const STORAGE_GROUPS = [...new Set(STORAGE_KINDS.flatMap(({ group }) => group || []))];
const SHORT_NAMES = new Map(
  STORAGE_KINDS.flatMap(({ shortName, name }) => (shortName ? [[shortName, name] as const] : [])),
);
const KIND_NAMES = [...KINDS.keys()].flatMap((kind) => [kind, `${kind}List`]);

/** The storage kind or list kind that `written` is, or narrowly misses. */
export function storageKindMeant(written: string): string | undefined {
  if (KINDS.has(written)) return written;
  const near = SHORT_NAMES.get(written.toLowerCase()) ?? nearest(written, KIND_NAMES);
  // Short real kinds, such as Node beside CSINode, are close by chance.
  return near && (SHORT_NAMES.has(written.toLowerCase()) || written.length >= near.length - 2) ? near : undefined;
}

/** False for another project's group, whose kinds may share a name with ours. */
function mayBeOurGroup(apiVersion: string): boolean {
  const group = (apiVersion.includes('/') ? groupOf(apiVersion) : apiVersion).toLowerCase();
  // A custom resource's group always has a dot.
  if (!group.includes('.') || /^v\d/.test(group)) return true;
  if (group.endsWith('x-k8s.io')) return false;
  return [...STORAGE_GROUPS, 'snapshot.k8s.io', 'storage.kubernetes.io', 'core.k8s.io'].some(
    (ours) => distance(group, ours) <= 2,
  );
}

function kindByFields(root: Field, apiVersion: string): string | undefined {
  const group = apiVersion === 'v1' ? '' : groupOf(apiVersion) || undefined;
  return STORAGE_KINDS.find((kind) => kind.group === group && kind.recognisedBy.some((path) => root.at(path).node))
    ?.name;
}

// Pods, nodes and volumes also have a phase, conditions or a capacity, so those count only by their content.
function looksLikeClaimStatus(status: Field): boolean {
  const conditionTypes = objectType('PersistentVolumeClaimCondition').fields.get('type')?.values ?? [];
  return (
    [
      'accessModes',
      'allocatedResourceStatuses',
      'resizeStatus',
      'modifyVolumeStatus',
      'currentVolumeAttributesClassName',
      'capacity.storage',
      'allocatedResources.storage',
    ].some((path) => status.at(path).node) ||
    nearest(status.get('phase').string ?? '', ['Bound', 'Lost']) !== undefined ||
    status
      .get('conditions')
      .items.some((condition) => conditionTypes.some(({ value }) => value === condition.get('type').string))
  );
}

function kindOfBareStatus(root: Field): string | undefined {
  if (!root.entries.every(({ name }) => name === 'status' || name === 'metadata' || name === 'apiVersion'))
    return undefined;
  const status = root.get('status');
  const keys = status.entries.map(({ name }) => name);
  const mostlyBelongTo = (type: string): boolean =>
    keys.length > 0 && keys.filter((key) => nearest(key, objectType(type).fields.keys())).length * 2 >= keys.length;
  if (mostlyBelongTo('PersistentVolumeClaimStatus') && looksLikeClaimStatus(status)) {
    const volumeOnly = keys.some((key) => key !== 'phase' && objectType('PersistentVolumeStatus').fields.has(key));
    return volumeOnly && keys.every((key) => objectType('PersistentVolumeStatus').fields.has(key))
      ? undefined
      : 'PersistentVolumeClaim';
  }
  const attachmentKeys = objectType('VolumeAttachmentStatus').fields;
  return mostlyBelongTo('VolumeAttachmentStatus') && keys.some((key) => attachmentKeys.has(key))
    ? 'VolumeAttachment'
    : undefined;
}

export interface Recognition {
  readonly role: 'storage' | 'list' | 'workload' | 'foreign';
  readonly kind: string;
  /** It names no kind and needs none, being the body of a patch. */
  readonly fragment?: boolean;
}

/** `implied` is the kind that a typed list or a `kind=` comment gives to a document that names none. */
export function recognise(root: Field, implied: string | undefined): Recognition | undefined {
  const apiVersion = root.get('apiVersion').string;
  const kindField = root.get('kind');
  const written = kindField.string;
  const ours = apiVersion === undefined || mayBeOurGroup(apiVersion);

  if (!written) {
    if (implied && KINDS.has(implied)) return { role: 'storage', kind: implied };
    if (implied) return { role: POD_SPEC_PATHS.has(implied) ? 'workload' : 'foreign', kind: implied };
    const bare = ours && !kindField.node ? kindOfBareStatus(root) : undefined;
    if (bare) return { role: 'storage', kind: bare, fragment: true };
    const kind = apiVersion && !kindField.isPlaceholder ? kindByFields(root, apiVersion) : undefined;
    return kind ? { role: 'storage', kind } : undefined;
  }
  if (written === 'List' && ours) return { role: 'list', kind: written };
  if (POD_SPEC_PATHS.has(written) && WORKLOAD_GROUPS.includes(groupOf(apiVersion ?? '')))
    return { role: 'workload', kind: written };

  const kind = ours ? storageKindMeant(written) : undefined;
  const isManifest = apiVersion !== undefined || root.get('metadata').node !== undefined;
  // With no apiVersion, other keys than a manifest's make it somebody's configuration.
  const onlyOurKeys = (): boolean =>
    root.entries.every(
      ({ name }) => name === 'items' || nearest(name, KINDS.get(written)?.type.fields.keys() ?? ['kind']),
    );
  if (kind && (isManifest || (kind === written && onlyOurKeys())))
    return { role: KINDS.has(kind) ? 'storage' : 'list', kind };
  return isManifest ? { role: 'foreign', kind: written } : undefined;
}

const STATUS_START = /^(?:\{\s*)?["']?status["']?[ \t]*:/m;
const KIND_VALUE = /\bkind["']?[ \t]*:\s*(?:[&!]\S{1,40}\s+)?["']?([A-Za-z][\w -]{1,40})/g;
const STATUS_WORDS = /attach|detach|storage|phase|resiz|modify|AttributesClass|Unused/i;

const kindsWrittenIn = (text: string): Set<string> =>
  new Set(Array.from(text.matchAll(KIND_VALUE), (match) => match[1]?.trim() ?? ''));

/** A quick test that lets text with no storage object go unparsed. It errs towards yes. */
export function mayHoldStorage(text: string): boolean {
  if (MANIFEST_WORDS.test(text)) return true;
  const kinds = kindsWrittenIn(text);
  for (const kind of kinds)
    if (storageKindMeant(kind) || (POD_SPEC_PATHS.has(kind) && /\bvolumes["']?:/.test(text))) return true;
  return (kinds.size === 0 || /^---/m.test(text)) && STATUS_START.test(text) && STATUS_WORDS.test(text);
}

/** Whether a text looks like a chart's values, or a release with values, that set storage. */
export const mayDeclareStorage = ({ text, uri }: ChunkText): boolean =>
  VALUES_WORDS.test(text) && (/^kind: *(?:HelmRelease|Application)\b/m.test(text) || /values[^/]*\.ya?ml$/.test(uri));

/** Whether a storage kind or a claim template is written anywhere in a text. */
export const holdsStorageKind = (text: string): boolean =>
  text.includes('volumeClaimTemplate') || [...kindsWrittenIn(text)].some((kind) => KINDS.has(kind));

/** As `mayHoldStorage`, for Events, Pods, Nodes and ResourceQuotas. */
export const mayHoldEvidence = (text: string): boolean =>
  /\bkind["']?[ \t]*:\s*["']?(?:Event|Pod|Node|ResourceQuota)(?:List)?\b/.test(text);

/** Whether a file may hold or declare storage, or hold evidence about it. */
export const mayMatter = (file: ChunkText): boolean =>
  mayHoldStorage(file.text) || mayHoldEvidence(file.text) || mayHoldRelated(file.text) || mayDeclareStorage(file);

const TOP_KIND = /^["']?kind["']?[ \t]*:(?: +([A-Za-z]\w*) *\r?$)?/gm;
const TOP_API_VERSION = /^apiVersion: +([\w./-]+) *\r?$/m;

/** Whether a document is of another kind, whatever it says of storage: a CRD, a role, a manifest kept in a ConfigMap. It errs towards no. */
export function isPlainlyForeign(document: string): boolean {
  const [only, another] = document.matchAll(TOP_KIND);
  const kind = only?.[1];
  const apiVersion = TOP_API_VERSION.exec(document)?.[1];
  if (another || kind === undefined || apiVersion === undefined || isEvidence(kind, apiVersion)) return false;
  // In our own groups, an unknown kind may be one that is still being typed.
  return mayBeOurGroup(apiVersion) ? kind === 'ConfigMap' || kind === 'Secret' : !storageKindMeant(kind);
}

const HEADER =
  /\bapiVersion\W{1,8}([\w./-]{1,100})[\W\d]{1,80}kind\W{1,8}(\w{1,100})[\W\d]{1,80}(?:metadata|spec|provisioner)\b/gi;

/** Whether the first lines of a storage manifest stand anywhere outside comments, whatever is wrong with their layout. */
export function holdsStorageHeader(text: string): boolean {
  return Array.from(text.replace(/^[ \t]*#.*/gm, '').matchAll(HEADER)).some(
    ([, apiVersion = '', kind = '']) => KINDS.has(kind) && mayBeOurGroup(apiVersion),
  );
}

/** For text too broken to give an object: whether it names a storage kind at its top level, or is a List that holds one. */
export function namesStorageKind(text: string): boolean {
  const top = (key: string): string | undefined =>
    new RegExp(`^(?:- )?[ \\t{]{0,4}["']?${key}["']?:[ \\t\u00a0]*["']?([\\w./-]{1,100})`, 'm').exec(text)?.[1];
  const kind = /^["']?kind["']?:[ \t\u00a0]*["']?(\w{1,100})/m.exec(text)?.[1] ?? top('kind');
  const apiVersion = top('apiVersion');
  if (kind === undefined || apiVersion === undefined) return holdsStorageHeader(text);
  if (!mayBeOurGroup(apiVersion)) return false;
  return kind === 'List'
    ? [...kindsWrittenIn(text)].some((inner) => KINDS.has(inner))
    : storageKindMeant(kind) !== undefined;
}
