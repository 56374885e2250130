// The paths that a file names, so that each one that cannot be read gets a finding where it is written.
import type { Chunk } from '../model/chunk';
import { Field } from '../model/field';
import type { SourceFile } from '../model/source-file';
import { cached } from '../text/cached';
import { fileNameOf } from '../text/uris';
import { isKustomization, isRemote, kustomizationOf } from './kustomize/folders';

export interface NamedPath {
  readonly chunk: Chunk;
  readonly field: Field;
  readonly path: string;
  /** What the path counts from. */
  readonly from: 'file' | 'repository';
  /** kustomize takes resources from it, and stops if it is missing. */
  readonly isResource: boolean;
}

/** Why nothing was read at a path. `ignored`: it is missing, and git would ignore it. */
export type PathProblem = 'outside' | 'missing' | 'ignored' | 'no-kustomization' | 'unreadable';

/** By `pathKey`. */
export type PathProblems = ReadonlyMap<string, PathProblem>;

export const pathKey = ({ from, path }: NamedPath): string => `${from} ${path}`;

const RESOURCE_KEYS = ['resources', 'bases', 'components'];
const OTHER_PATHS =
  `crds.* configurations.* generators.* transformers.* validators.* patchesStrategicMerge.* openapi.path
  patches.*.path patchesJson6902.*.path replacements.*.path helmGlobals.chartHome helmCharts.*.valuesFile
  helmCharts.*.additionalValuesFiles.* configMapGenerator.*.env configMapGenerator.*.envs.* configMapGenerator.*.files.*
  secretGenerator.*.env secretGenerator.*.envs.* secretGenerator.*.files.*`.split(/\s+/);

/** `*` stands for each item of a list. */
function fieldsAt(root: Field, path: string): Field[] {
  return path
    .split('.')
    .reduce((fields, step) => fields.flatMap((field) => (step === '*' ? field.items : field.get(step))), [root]);
}

type Found = Omit<NamedPath, 'chunk' | 'path'> & { readonly path: string | undefined };

function ofKustomization(root: Field): Found[] {
  const named = (field: Field, isResource: boolean): Found => {
    // A generator lists a file as PATH or as KEY=PATH.
    const path = field.parent?.key === 'files' ? field.string?.replace(/^[^=]*=/, '') : field.string;
    return { field, path, from: 'file', isResource };
  };
  return [
    ...RESOURCE_KEYS.flatMap((key) => root.get(key).items).map((field) => named(field, true)),
    ...OTHER_PATHS.flatMap((path) => fieldsAt(root, path)).map((field) => named(field, false)),
  ];
}

/** A path that counts from a folder of the repository, unless it starts with a slash or with Argo CD's `$name/`. */
function inRepository(field: Field, folder = ''): Found {
  const { string } = field;
  const fromTop = /^(?:\$[\w-]+)?\/+(.*)/.exec(string ?? '')?.[1];
  const path = string && (fromTop ?? (folder ? `${folder.replace(/^\/+/, '')}/${string}` : string));
  return { field, path, from: 'repository', isResource: false };
}

function ofDeployer(root: Field): Found[] {
  const kind = root.get('kind').string;
  const spec = root.at(kind === 'ApplicationSet' ? 'spec.template.spec' : 'spec');
  const below = (holder: Field, path: string, folder?: string): Found[] =>
    fieldsAt(holder, path).map((field) => inRepository(field, folder));
  if (kind === 'Kustomization')
    return [...below(spec, 'path'), ...below(spec, 'components.*', spec.get('path').string)];
  if (kind === 'HelmRelease') return [...below(spec, 'chart.spec.chart'), ...below(spec, 'chart.spec.valuesFiles.*')];
  if (kind === 'HelmChart') return [...below(spec, 'chart'), ...below(spec, 'valuesFiles.*')];
  return [spec.get('source'), ...spec.get('sources').items].flatMap((source) => [
    ...below(source, 'path'),
    ...below(source, 'helm.valueFiles.*', source.get('path').string),
    ...below(source, 'helm.fileParameters.*.path', source.get('path').string),
  ]);
}

const ofChart = (root: Field): Found[] =>
  fieldsAt(root, 'dependencies.*.repository').map((field) => ({
    field,
    path: /^file:\/\/(.+)/.exec(field.string ?? '')?.[1],
    from: 'file',
    isResource: false,
  }));

// apiVersion: kustomize.toolkit.fluxcd.io/v1
const DEPLOYER_GROUP = /\b(?:toolkit\.fluxcd\.io|argoproj\.io)\/v\d/;

/** Remote ones are among them. Those that a template or a variable decides are not. */
export const pathsNamedBy = cached((file: SourceFile): readonly NamedPath[] => {
  const inChunk = (chunk: Chunk, found: readonly Found[]): NamedPath[] =>
    found.flatMap(({ path, ...rest }) => (path && !path.includes('\n') ? { ...rest, path, chunk } : []));
  const rootOf = (chunk: Chunk): Field => Field.root(chunk.root, undefined, false);
  if (file.tooLarge) return [];
  const own = isKustomization(file.uri) ? kustomizationOf(file) : undefined;
  if (own) {
    const isReadable = !own.chunk.broken && own.chunk.template !== 'structure';
    return isReadable ? inChunk(own.chunk, ofKustomization(Field.root(own.node, undefined, false))) : [];
  }
  if (fileNameOf(file.uri) === 'Chart.yaml')
    return file.allChunks.flatMap((chunk) => inChunk(chunk, ofChart(rootOf(chunk))));
  const deployers = DEPLOYER_GROUP.test(file.text)
    ? file.allChunks.filter(({ text }) => DEPLOYER_GROUP.test(text))
    : [];
  return deployers.flatMap((chunk) => inChunk(chunk, ofDeployer(rootOf(chunk))));
});

export const isRemotePath = ({ path }: NamedPath): boolean => isRemote(path);
