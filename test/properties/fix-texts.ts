// Files with faults that have one repair, written with anchors, merge keys, flow style, comments and template branches.
import { Document, isCollection, isScalar, parseAllDocuments, visit } from 'yaml';

const BETA_CLASS = 'volume.beta.kubernetes.io/storage-class';
const BRANCH_LINE = /^( +)((?:volumeMode|volumeName|storage|team|volume\.beta\S+): [^&\n]*)$/gm;

export function fileMaker(random) {
  const chance = (share) => random() < share;
  const pick = (...choices) => choices[Math.floor(random() * choices.length)];

  function objects(isList) {
    const earlier = {};
    // An object that occurs twice is written as an anchor and an alias.
    const shared = (key, make) => (isList && earlier[key] && chance(0.4) ? earlier[key] : (earlier[key] = make()));
    const merged = (key, make) => {
      const known = earlier[key];
      const value = shared(key, make);
      return value === known && (value.tier || value.requests) && chance(0.7) ? { MERGE: value } : value;
    };
    const size = () => (isList && chance(0.3) ? 'SHARED_SIZE' : pick('10Gi', '10gi', '5GiB', '25GB'));
    const annotations = () =>
      merged('annotations', () => ({ ...pick({}, { team: 'a' }, { tier: 'a' }), [BETA_CLASS]: pick('fast', 'slow') }));
    const metadata = (name) => ({ name, ...(chance(0.5) && { annotations: annotations() }) });
    const claimSpec = () => ({
      accessModes: shared('modes', () => pick(['ReadWriteOnce'], ['readwriteonce'], ['RWO'], 'ReadWriteOnce')),
      resources: merged('resources', () => ({ requests: { storage: size() } })),
      ...(chance(0.4) && { volumeMode: pick('Block', 'block') }),
      ...(chance(0.2) && { storageClassName: pick('fast', '${CLASS}') }),
      ...(chance(0.15) && { dataSource: { kind: 'VolumeSnapshot', name: 'nightly' } }),
    });
    const claim = (name) => ({
      apiVersion: 'v1',
      kind: 'PersistentVolumeClaim',
      metadata: metadata(name),
      spec: claimSpec(),
    });
    const kinds = [
      claim,
      claim,
      claim,
      (name) => ({
        apiVersion: 'apps/v1',
        kind: 'StatefulSet',
        metadata: { name },
        spec: {
          selector: { matchLabels: { app: 'db' } },
          template: { metadata: { labels: { app: 'db' } }, spec: { containers: [{ name: 'db', image: 'db' }] } },
          volumeClaimTemplates: [{ metadata: metadata('data'), spec: claimSpec() }],
        },
      }),
      (name) => ({
        apiVersion: 'storage.k8s.io/v1',
        kind: 'StorageClass',
        metadata: { name },
        provisioner: 'csi.example.com',
        parameters: shared('parameters', () => ({ iops: pick(3000, '3000') })),
        [pick('reclaimPolicy', 'reclaimpolicy')]: pick('Retain', 'retain', 'delete'),
      }),
      (name) => ({
        apiVersion: 'example.com/v1',
        kind: 'Bystander',
        metadata: metadata(name),
        spec: { ...Object.values(claimSpec()), settings: earlier.parameters },
      }),
    ];
    return Array.from({ length: pick(1, 2, 3, 4) }, (_, index) => pick(...kinds)(`object-${index}`));
  }

  function written(value) {
    const document = new Document(value);
    let comments = 0;
    visit(document, {
      Pair(_, { key, value: inner }, path) {
        if (isCollection(inner) && key.value !== 'items' && chance(0.2)) inner.flow = true;
        if (path.some((node) => node.flow)) return;
        if (isScalar(inner) && chance(0.2)) inner.comment = ` note ${comments++}`;
        if (chance(0.1)) key.commentBefore = ` note ${comments++}`;
      },
    });
    let sizes = 0;
    return document
      .toString({ lineWidth: 0, indent: pick(2, 4) })
      .replaceAll('MERGE', '<<')
      .replace(/SHARED_SIZE/g, () => (sizes++ === 0 ? '&size 10gi' : '*size'));
  }

  return () => {
    const isList = chance(0.6);
    const text = isList
      ? written({ apiVersion: 'v1', kind: 'List', items: objects(true) })
      : objects(false).map(written).join('---\n');
    if (chance(0.7)) return text;
    return text.replace(BRANCH_LINE, (line, indent, entry) => {
      const otherwise = chance(0.3) ? `${indent}{{- else }}\n${indent}${entry.split(':')[0]}: {{ .Values.x }}\n` : '';
      return chance(0.4)
        ? `${indent}{{- if .Values.${pick('a', 'b')} }}\n${line}\n${otherwise}${indent}{{- end }}`
        : line;
    });
  };
}

/** The objects that a file gives for each setting of its template's two switches, as another parser reads them. */
export function renderings(text) {
  return [[], ['a'], ['b'], ['a', 'b']].flatMap((on) => {
    const rendered = text
      .replace(/^ *\{\{- if \.Values\.(\w) \}\}\n([^]*?)^ *\{\{- end \}\}\n/gm, (_, name, body) => {
        const [then, otherwise = ''] = body.split(/^ *\{\{- else \}\}\n/m);
        return on.includes(name) ? then : otherwise;
      })
      .replaceAll('{{ .Values.x }}', 'from-values');
    return parseAllDocuments(rendered, { merge: true }).flatMap((document) => {
      if (document.errors.length > 0) throw document.errors[0];
      const value = JSON.parse(JSON.stringify(document.toJS()));
      return value.items ?? value;
    });
  });
}

const REPAIRS = {
  '10gi': '10Gi',
  '5GiB': '5Gi',
  readwriteonce: 'ReadWriteOnce',
  RWO: 'ReadWriteOnce',
  block: 'Block',
  retain: 'Retain',
};
const repaired = (value) =>
  JSON.parse(JSON.stringify(value), (_, inner) => (typeof inner === 'string' && REPAIRS[inner]) || inner);

/** What an object means: the same before and after each repair that may be automatic, and after no other change. */
export function meaning(object) {
  if (object.kind === 'Bystander') return object;
  const result = repaired(object);
  if (result.kind === 'StorageClass') return { ...result, parameters: { iops: String(result.parameters.iops) } };
  for (const { spec } of result.spec.volumeClaimTemplates ?? [result]) spec.accessModes = [spec.accessModes].flat();
  if (result.kind === 'StatefulSet') return result;
  const { [BETA_CLASS]: annotated, ...annotations } = result.metadata.annotations ?? {};
  const storageClassName = result.spec.storageClassName ?? annotated;
  // With both set, the server refuses the loss of the annotation.
  const overriding = result.spec.storageClassName && annotated;
  return {
    ...result,
    overriding,
    metadata: { ...result.metadata, annotations },
    spec: { ...result.spec, storageClassName },
  };
}
