// Finds kustomization files, and what their paths name.
import type { Chunk } from '../../model/chunk';
import { resourceIn } from '../../model/origins';
import type { SourceFile } from '../../model/source-file';
import type { MapNode, ScalarNode } from '../../syntax/nodes';
import { cached } from '../../text/cached';
import { fileNameOf, folderOf, resolveUri } from '../../text/uris';
import { mapSharing, scalarsAt, textAt } from './trees';

export const KUSTOMIZATION_NAMES: readonly string[] = ['kustomization.yaml', 'kustomization.yml', 'Kustomization'];

export const isKustomization = (uri: string): boolean => KUSTOMIZATION_NAMES.includes(fileNameOf(uri));

export interface Kustomization {
  readonly folder: string;
  readonly node: MapNode;
  readonly chunk: Chunk;
}

const FIELDS = new Map(
  `kind resources bases components namespace namePrefix nameSuffix labels commonLabels commonAnnotations patches
  patchesStrategicMerge patchesJson6902 replicas replacements configMapGenerator secretGenerator generatorOptions
  helmCharts helmChartInflationGenerator generators transformers configurations crds openapi vars images`
    .split(/\s+/)
    .map((field) => [field.toLowerCase(), field]),
);

export const kustomizationOf = cached((file: SourceFile): Kustomization | undefined => {
  const chunk = file.allChunks.find((document) => resourceIn(document));
  const root = chunk && resourceIn(chunk);
  // People also give this name to a Flux Kustomization.
  const isOurs = root !== undefined && !textAt(root, 'apiVersion').includes('fluxcd.io');
  // kustomize ignores the case of its fields.
  const entries = mapSharing(root?.entries ?? [], (entry) => {
    const key = FIELDS.get(entry.key.toLowerCase()) ?? entry.key;
    return key === entry.key ? entry : { ...entry, key };
  });
  return chunk && isOurs ? { folder: folderOf(file.uri), node: { ...root, entries }, chunk } : undefined;
});

export function kustomizationIn(
  folder: string,
  get: (uri: string) => SourceFile | undefined,
): Kustomization | undefined {
  for (const name of KUSTOMIZATION_NAMES) {
    const file = get(`${folder}/${name}`);
    if (file) return kustomizationOf(file);
  }
  return undefined;
}

export const isComponent = ({ node }: Kustomization): boolean => textAt(node, 'kind') === 'Component';

export const resourcePathsOf = (node: MapNode): ScalarNode[] => [
  ...scalarsAt(node, 'resources'),
  ...scalarsAt(node, 'bases'),
];

export const isRemote = (path: string): boolean =>
  /^(?:[a-z+]+:\/\/|git::|[\w-]+@[\w.-]+[:/]|(?:github|gitlab)\.com[:/]|bitbucket\.org\/)|\?(?:ref|version)=/i.test(
    path,
  );

export function uriAt(folder: string, path: string): string {
  // Nearly every path needs no encoding, and parsing a URI for each would be most of a small build's time.
  if (!/^[\w.-][\w./-]*$/.test(path)) return resolveUri(folder, path).replace(/\/$/, '');
  let uri = folder;
  for (const step of path.split('/')) {
    if (step === '..') uri = folderOf(uri);
    else if (step !== '' && step !== '.') uri += `/${step}`;
  }
  return uri;
}
