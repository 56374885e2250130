// The Applications of an ApplicationSet, as far as its generators can be run on the files.
import type { MapNode, Node, ScalarNode } from '../../syntax/nodes';
import { placeholderIn } from '../../syntax/templates';
import { fileNameOf, folderOf } from '../../text/uris';
import type { BuiltResource } from '../builds/build';
import { documentsOf } from '../kustomize/embedded';
import { entriesAt, isTrueAt, itemsAt, mapScalarsOf, newString, nodeAt, textAt, withValue } from '../kustomize/trees';
import type { ProjectFiles } from '../project-files';
import { matchesGlob } from './argo';
import type { Sources } from './sources';

type Parameters = ReadonlyMap<string, ScalarNode>;

/** Of one ApplicationSet. One more is generated, to show that the limit is passed. */
export const MAX_APPLICATIONS = 5000;

interface Context {
  readonly files: Pick<ProjectFiles, 'get' | 'list'>;
  readonly sources: Sources;
  readonly uri: string;
}

function flattened(node: Node | undefined, prefix = ''): [string, ScalarNode][] {
  return entriesAt(node).flatMap(({ key, value }): [string, ScalarNode][] =>
    value.type === 'scalar' ? [[prefix + key, value]] : flattened(value, `${prefix}${key}.`),
  );
}

/** Under the names of both template dialects. */
function pathParameters(at: Node, path: string): [string, ScalarNode][] {
  const name = fileNameOf(path);
  const texts = Object.entries({
    path,
    'path.path': path,
    'path.basename': name,
    'path.basenameNormalized': name.toLowerCase().replace(/[^a-z0-9.-]/g, '-'),
  });
  path
    .split('/')
    .forEach((step, index) => texts.push([`path[${index}]`, step], [`index .path.segments ${index}`, step]));
  return texts.map(([key, text]) => [key, newString(at, text)]);
}

const matchesSteps = (glob: string, path: string): boolean =>
  glob.split('/').length === path.split('/').length && matchesGlob(glob, path);

/** The files below the fixed start of a glob, by their paths in the repository. */
function filesNear({ files, sources, uri }: Context, glob: string): Map<string, string> {
  const { folder, root = '' } =
    sources.locate(uri, glob.replace(/\/?[^/]*[*?[{].*$|\/[^/]*\.(?:ya?ml|json)$/, '')) ?? {};
  return new Map(
    (folder ? files.list(folder, true) : []).map((own) => [decodeURIComponent(own.slice(root.length + 1)), own]),
  );
}

function fromGit(git: Node, context: Context): Parameters[] {
  const globOf = (item: Node): string => textAt(item, 'path').replace(/^\.\//, '');
  const items = [...itemsAt(git, 'directories'), ...itemsAt(git, 'files')];
  const excluded = items.filter((item) => isTrueAt(item, 'exclude')).map(globOf);
  const found = new Map<string, Parameters>();
  for (const item of items.filter((one) => !isTrueAt(one, 'exclude'))) {
    const glob = globOf(item);
    for (const [path, uri] of filesNear(context, glob)) {
      if (!nodeAt(git, 'directories')) {
        if (!matchesGlob(glob.replaceAll('**/', '*'), path) || excluded.some((other) => matchesGlob(other, path)))
          continue;
        const [document] = documentsOf(context.files.get(uri)?.allChunks ?? []) ?? [];
        found.set(path, new Map([...flattened(document), ...pathParameters(item, folderOf(path))]));
        continue;
      }
      const folder = folderOf(path).split('/', glob.split('/').length).join('/');
      if (!found.has(folder) && matchesSteps(glob, folder) && !excluded.some((other) => matchesSteps(other, folder)))
        found.set(folder, new Map(pathParameters(item, folder)));
    }
  }
  return [...found.values()];
}

function parametersOf(generator: Node, context: Context): Parameters[] {
  const git = nodeAt(generator, 'git');
  if (git) return fromGit(git, context);
  if (nodeAt(generator, 'list'))
    return itemsAt(generator, 'list', 'elements').map((element) => new Map(flattened(element)));
  // Any other generator asks a cluster or a service, and its parameters stay unknown.
  return itemsAt(generator, 'matrix', 'generators').reduce<Parameters[]>(
    (product, factor) => {
      const own = parametersOf(factor, context).slice(
        0,
        Math.ceil((MAX_APPLICATIONS + 1) / Math.max(1, product.length)),
      );
      return product.flatMap((one) => own.map((other) => new Map([...other, ...one])));
    },
    [new Map()],
  );
}

function rendered(scalar: ScalarNode, parameters: Parameters): ScalarNode {
  if (!scalar.source.includes('{{')) return scalar;
  let whole: ScalarNode | undefined;
  const text = scalar.source.replace(/\{\{\s*\.?([^{}]*?)\s*\}\}/g, (action, name: string) => {
    const value = parameters.get(name);
    if (action === scalar.source) whole = value;
    return value?.source ?? action;
  });
  return whole
    ? { ...whole, value: text }
    : { ...newString(scalar, text), style: scalar.style, placeholder: placeholderIn(text) };
}

export function applicationsOf(set: BuiltResource, files: Context['files'], sources: Sources): BuiltResource[] {
  const template = nodeAt(set.node, 'spec', 'template');
  if (template?.type !== 'map') return [];
  let node: MapNode = withValue(template, ['apiVersion'], newString(template, 'argoproj.io/v1alpha1'));
  node = withValue(node, ['kind'], newString(template, 'Application'));
  const namespace = nodeAt(set.node, 'metadata', 'namespace');
  if (namespace) node = withValue(node, ['metadata', 'namespace'], namespace);
  const partial = set.partial || nodeAt(set.node, 'spec', 'templatePatch') !== undefined;
  return itemsAt(set.node, 'spec', 'generators')
    .flatMap((generator) => parametersOf(generator, { files, sources, uri: set.chunk.uri }))
    .map((parameters) => ({
      node: mapScalarsOf(node, (scalar) => rendered(scalar, parameters)),
      chunk: set.chunk,
      partial,
    }));
}
