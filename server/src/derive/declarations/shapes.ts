// Storage in values or resources that no row describes, recognised by its shape.
import { KINDS, objectType } from '../../catalog/structure';
import type { Field } from '../../model/field';
import { nearest } from '../../text/spelling';
import { amended, type Draft } from './compose';
import { classAsChartsRead, type ClaimParts, type Output } from './output';

const SPEC_KEYS = [...objectType('PersistentVolumeClaimSpec').fields.keys()];
const SIZE_KEYS = ['size', 'storageSize', 'capacity', 'storage', 'volumeSize', 'storageCapacity'];
const CLAIM_NAME_KEYS = ['existingClaim', 'existingClaimName', 'existingPVC', 'existingVolumeClaim'];
const PERSISTENCE =
  /(?:persistence|persistentVolumes?(?:Claims?)?|persistentStorage|pvcs?|volumeClaim(?:Templates?)?)$/i;
const CLAIM_TYPE = /pvc|persistent|claim|sts|statefulset|dynamic|deployment|^file(?:system)?$|^volume$/i;
// Object stores have storage classes too, and quotas and policies speak of claims that they do not make.
const OTHER_SUBJECT =
  /^(?:status|s3\w*|gcs|oss|buckets?|objectStor\w+|lifecycle\w*|transitions?|forProvider|initProvider|patch\w*|\w*Schema|properties|env|labels|annotations|rules|validate|mutate|match)$/i;

const TEMPORARY_WORDS = ['ephemeral', 'scratch', 'work', 'workspace', 'workspaces', 'cache'];

/** Splits `spec.workVolume` and `file_storage_size` alike. */
const wordsOf = (path: string): string[] => path.split(/[^A-Za-z]+|(?=[A-Z])/).map((word) => word.toLowerCase());

const scalarAmong = (map: Field, keys: readonly string[]): Field | undefined =>
  keys.map((key) => map.get(key)).find(({ node, boolean }) => node?.type === 'scalar' && boolean === undefined);

const isSwitchedOff = (map: Field): boolean => ['enabled', 'enable'].some((key) => map.get(key).boolean === false);

function isClaimSpec(map: Field): boolean {
  if (map.at('resources.requests.storage').node) return true;
  const isInTemplate = map.name === 'spec' && /claim|pvc/i.test(map.parent?.name ?? '');
  return isInTemplate && (map.get('accessModes').present || map.get('storageClassName').present);
}

/** A request for one byte of a block device is the usual way to take a local disk whole. */
const takesAnyDevice = (spec: Field): boolean =>
  spec.get('volumeMode').string === 'Block' && spec.at('resources.requests.storage').quantityText === '1';

/** Without the keys that the chart or operator may take for itself. */
function specParts(spec: Field, isChart: boolean): ClaimParts {
  const known = spec.entries.filter(({ name }) => SPEC_KEYS.includes(name) && name !== 'resources');
  const misspelt = spec.entries.filter(({ name }) => !SPEC_KEYS.includes(name) && nearest(name, SPEC_KEYS, 1));
  const more = Object.fromEntries(
    [...known, ...(spec.name === 'spec' ? misspelt : [])].filter(({ empty }) => !empty).map((at) => [at.name, at]),
  );
  const size = spec.at('resources.requests.storage');
  const storageClass = scalarAmong(spec, ['storageClassName', 'storageClass']);
  return {
    size: size.node && size.string !== '' && !takesAnyDevice(spec) ? size : undefined,
    more: {
      ...more,
      accessModes: modesOf(spec),
      storageClassName: isChart ? classAsChartsRead(storageClass) : storageClass,
    },
  };
}

function modesOf(map: Field): Draft {
  const modes = ['accessModes', 'accessMode']
    .map((key) => map.get(key))
    .find(({ node, string }) => node && string !== '');
  if (modes?.node?.type !== 'scalar') return modes?.node?.type === 'list' && !modes.empty ? modes : undefined;
  // Some charts take several modes in one string.
  return modes.boolean !== undefined || /[,[]/.test(modes.string ?? '') ? undefined : [modes];
}

/** A chart may add the unit to a bare number, or have words such as `small` or `1x.medium`. */
function sizeOf(map: Field): Field | undefined {
  const isSize = ({ string, isPlaceholder }: Field): boolean =>
    isPlaceholder || /^[-\d.]+ ?[KMGTPEB][A-Za-z]*$/i.test(string ?? '');
  return SIZE_KEYS.map((key) => map.get(key)).find(isSize);
}

function isPersistence(map: Field): boolean {
  return PERSISTENCE.test(map.name) || (map.parent !== undefined && PERSISTENCE.test(map.parent.name));
}

interface Options {
  readonly output: Output;
  /** The publisher keeps to the usual keys in all its charts. */
  readonly isCertain: boolean;
}

function readPersistence(map: Field, { output, isCertain }: Options): void {
  const isChart = output.subject.by === 'chart';
  const isNamedSo = isPersistence(map);
  const type = map.get('type').string;
  if (isNamedSo && type && !CLAIM_TYPE.test(type)) return;
  const existing = scalarAmong(map, CLAIM_NAME_KEYS);
  if (existing && !existing.empty) return output.use(existing);
  const claimName = map.get('claimName');
  const isMadeElsewhere = map.get('create').boolean === false;
  if (claimName.string && (map.name === 'persistentVolumeClaim' || (isNamedSo && isMadeElsewhere)))
    output.use(claimName);
  if (isMadeElsewhere) return;

  const size = sizeOf(map);
  // A key as plain as `class` means a StorageClass only beside a size, in a block about storage.
  const isAboutStorage = size !== undefined && /storage|persist|volume/i.test(map.path);
  const written = scalarAmong(map, ['storageClass', 'storageClassName', ...(isAboutStorage ? ['class'] : [])]);
  // Outside a block about persistence, an upper-case class is an object store's, and a mode may be anything's.
  const storageClass = isNamedSo || !/^[A-Z_]+$/.test(written?.string ?? '') ? written : undefined;
  const hasClass = storageClass?.empty === false;
  const accessModes = isNamedSo || (storageClass && size) || map.get('accessModes').present ? modesOf(map) : undefined;
  const isClaim = isNamedSo
    ? size !== undefined || hasClass || accessModes !== undefined
    : size !== undefined && (storageClass !== undefined || accessModes !== undefined);
  if (!isClaim && !hasClass && !(isNamedSo && storageClass)) return;
  const annotations = isNamedSo && !map.get('annotations').empty ? map.get('annotations') : undefined;
  const parts = { annotations, storageClass: classAsChartsRead(storageClass), ...(isClaim && { size, accessModes }) };
  const isGuess = !(isCertain && isNamedSo);
  output.claim(parts, map, { isGuess, partial: true, isFragment: !isClaim || !(isChart || isNamedSo) });
}

/** Operators that are written with Ansible have flat keys, such as `file_storage_size` and `file_storage_access_mode`. */
function readFlatKeys(map: Field, output: Output): void {
  for (const size of map.entries) {
    const prefix = /^(\w+_storage)_size$/.exec(size.name)?.[1];
    if (prefix === undefined || !size.string) continue;
    const storageClass = scalarAmong(map, [`${prefix}_storage_class`, `${prefix}_class`]);
    const mode = scalarAmong(map, [`${prefix}_access_mode`]);
    output.claim({ size, storageClass, accessModes: mode && [mode] }, size, { isGuess: true, partial: true });
  }
}

function readSnapshotClass(map: Field, output: Output): void {
  const at = map.get('volumeSnapshotClassName');
  if (!at.string || output.covered.has(at.node)) return;
  const metadata = output.metadata(undefined, map);
  const spec = { volumeSnapshotClassName: at };
  output.add({ apiVersion: 'snapshot.storage.k8s.io/v1', kind: 'VolumeSnapshot', metadata, spec }, map, {
    isGuess: true,
    isFragment: true,
  });
}

/** Many charts apply whole manifests that are given under a key such as `extraObjects`. */
function readManifest(map: Field, output: Output): void {
  const { namespace } = output.subject;
  const isNamespaced = KINDS.get(map.get('kind').string ?? '')?.namespaced;
  const own = map.at('metadata.namespace').present || !isNamespaced ? undefined : namespace;
  const metadata = own === undefined ? undefined : amended(map.get('metadata'), { namespace: own });
  output.add(amended(map, { metadata }), map, { isGuess: true });
}

export function readShapes(field: Field, options: Options): void {
  const { output } = options;
  if (output.covered.has(field.node) || OTHER_SUBJECT.test(field.name)) return;
  if (field.node?.type === 'map') {
    const isChart = output.subject.by === 'chart';
    if (isSwitchedOff(field)) return;
    const isManifest = KINDS.has(field.get('kind').string ?? '') && field.get('apiVersion').present;
    if (isManifest && isChart && /^(?:extra\w+|resources|objects|manifests)$/.test(field.parent?.name ?? ''))
      return readManifest(field, output);
    if (isClaimSpec(field)) {
      const existing = scalarAmong(field, CLAIM_NAME_KEYS);
      if (existing && !existing.empty) return output.use(existing);
      const site = field.name === 'spec' && field.parent?.parent ? field.parent : field;
      const isTemporary = wordsOf(field.path).some((word) => TEMPORARY_WORDS.includes(word));
      return output.claim(specParts(field, isChart), site, { isGuess: true, isTemporary });
    }
    readPersistence(field, options);
    readFlatKeys(field, output);
    readSnapshotClass(field, output);
  }
  for (const child of field.children) if (child.node?.type !== 'scalar') readShapes(child, options);
}
