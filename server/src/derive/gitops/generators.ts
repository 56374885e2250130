// The parameters that an ApplicationSet's generators give, as far as they can be run on the files.
import { Field } from '../../model/field';
import { readSelector, satisfies } from '../../model/selector';
import type { Node } from '../../syntax/nodes';
import { fileNameOf, folderOf } from '../../text/uris';
import { documentsIn, documentsOf } from '../kustomize/embedded';
import {
  entriesAt,
  isTrueAt,
  itemsAt,
  mapScalars,
  newString,
  nodeAt,
  scalarAt,
  scalarsAt,
  textAt,
} from '../kustomize/trees';
import type { ProjectFiles } from '../project-files';
import { fileMatcher, folderMatcher, type Matcher } from './globs';
import { normalized, rendered, wholeParameter, type GeneratorParameters } from './set-templates';
import type { Sources } from './sources';

export interface GeneratorContext {
  readonly files: Pick<ProjectFiles, 'get' | 'list'>;
  readonly sources: Sources;
  /** The file of the ApplicationSet. */
  readonly uri: string;
  /** The most sets that a matrix gives. */
  readonly limit: number;
}

type Pair = [name: string, value: Node];

const NONE: GeneratorParameters = { values: new Map(), isComplete: true };
/** What stands for a generator that asks a cluster or a service. */
const UNKNOWN: GeneratorParameters = { values: new Map(), isComplete: false };

const known = (pairs: readonly Pair[]): GeneratorParameters => ({ values: new Map(pairs), isComplete: true });

/** The values of `over` win. */
const joined = (under: GeneratorParameters, over: GeneratorParameters): GeneratorParameters => ({
  values: new Map([...under.values, ...over.values]),
  isComplete: under.isComplete && over.isComplete,
});

function flattened(node: Node | undefined, prefix = ''): Pair[] {
  const children: Pair[] =
    node?.type === 'list'
      ? node.items.map((item, index) => [String(index), item])
      : entriesAt(node).map(({ key, value }) => [key, value]);
  return children.flatMap(([key, value]): Pair[] => [[prefix + key, value], ...flattened(value, `${prefix}${key}.`)]);
}

/** Each is given under its name in both template dialects. */
function pathParameters(git: Node, folder: string, fileName?: string): Pair[] {
  const prefix = [textAt(git, 'pathParamPrefix'), 'path'].filter(Boolean).join('.');
  const texts: Record<string, string> = { '': folder, '.path': folder };
  for (const [key, name] of Object.entries({ basename: fileNameOf(folder), filename: fileName })) {
    if (name === undefined) continue;
    texts[`.${key}`] = name;
    texts[`.${key}Normalized`] = normalized(name);
  }
  folder.split('/').forEach((step, index) => {
    texts[`[${index}]`] = step;
    texts[`.segments.${index}`] = step;
  });
  return Object.entries(texts).map(([key, text]) => [prefix + key, newString(git, text)]);
}

/** What follows the fixed folders of a glob: `/*` in `apps/*`, and `/app.yaml` in `apps/app.yaml`. */
const AFTER_FIXED_FOLDERS = /\/?[^/]*[*?[{].*$|\/[^/]*\.(?:ya?ml|json)$/;

/** The URIs of the files that a glob may match, by their paths in the repository. */
function filesNear({ files, sources, uri }: GeneratorContext, glob: string): Map<string, string> {
  const { folder, root = '' } = sources.locate(uri, glob.replace(AFTER_FIXED_FOLDERS, '')) ?? {};
  const uris = folder ? files.list(folder, true) : [];
  return new Map(uris.map((own) => [decodeURIComponent(own.slice(root.length + 1)), own]));
}

/** A file gives one set of parameters, or a list of them. */
function fromFile(git: Node, path: string, uri: string, { files }: GeneratorContext): GeneratorParameters[] {
  const [document] = documentsOf(files.get(uri)?.allChunks ?? []) ?? [];
  const place = pathParameters(git, folderOf(path), fileNameOf(path));
  const sets = document?.type === 'list' ? document.items : [document];
  return sets.map((set) => ({ ...known([...flattened(set), ...place]), isComplete: set !== undefined }));
}

function fromGit(git: Node, context: GeneratorContext): GeneratorParameters[] {
  const isOfFolders = nodeAt(git, 'directories') !== undefined;
  const patterns: { glob: string; matches: Matcher; excludes: boolean }[] = [];
  for (const item of itemsAt(git, isOfFolders ? 'directories' : 'files')) {
    const glob = textAt(item, 'path').replace(/^\.\//, '');
    const matches = isOfFolders ? folderMatcher(glob) : fileMatcher(glob.replaceAll('**/', '*'));
    if (!matches || scalarAt(item, 'path')?.placeholder) return [UNKNOWN];
    patterns.push({ glob, matches, excludes: isTrueAt(item, 'exclude') });
  }
  const isExcluded = (path: string): boolean => patterns.some(({ matches, excludes }) => excludes && matches(path));
  const found = new Map<string, GeneratorParameters[]>();
  for (const { glob, matches } of patterns.filter(({ excludes }) => !excludes)) {
    for (const [file, uri] of filesNear(context, glob)) {
      const path = isOfFolders ? folderOf(file).split('/', glob.split('/').length).join('/') : file;
      if (found.has(path) || !matches(path) || isExcluded(path)) continue;
      found.set(path, isOfFolders ? [known(pathParameters(git, path))] : fromFile(git, path, uri, context));
    }
  }
  return [...found.values()].flat();
}

function fromList(list: Node, outer: GeneratorParameters): GeneratorParameters[] {
  const text = scalarAt(list, 'elementsYaml');
  const more = text && (wholeParameter(text, outer) ?? documentsIn(text)?.[0]);
  const sets = [...itemsAt(list, 'elements'), ...itemsAt(more)].map((element) => known(flattened(element)));
  return text?.source && more?.type !== 'list' ? [...sets, UNKNOWN] : sets;
}

/** Each later generator may use the parameters of those before it. */
function fromMatrix(matrix: Node, context: GeneratorContext): GeneratorParameters[] {
  let product = [NONE];
  for (const factor of itemsAt(matrix, 'generators')) {
    const next: GeneratorParameters[] = [];
    let unfilled: GeneratorParameters[] | undefined;
    for (const outer of product) {
      if (next.length >= context.limit) break;
      const filled = mapScalars(factor, (scalar) => rendered(scalar, outer));
      const own =
        filled === factor ? (unfilled ??= parametersOf(factor, context)) : parametersOf(filled, context, outer);
      for (const inner of own.slice(0, context.limit - next.length)) next.push(joined(inner, outer));
    }
    product = next;
  }
  return product;
}

/** The first generator gives the sets. The others override those with the same values under `mergeKeys`. */
function fromMerge(merge: Node, context: GeneratorContext): GeneratorParameters[] {
  const keys = scalarsAt(merge, 'mergeKeys');
  const keyOf = ({ values }: GeneratorParameters): string =>
    JSON.stringify(keys.map(({ source }) => textAt(values.get(source))));
  const [first = [], ...overrides] = itemsAt(merge, 'generators').map((generator) => parametersOf(generator, context));
  let sets = first;
  for (const override of overrides) {
    if (override.some(({ isComplete }) => !isComplete)) return [UNKNOWN];
    const byKey = new Map(override.map((set) => [keyOf(set), set]));
    sets = sets.map((set) => joined(set, byKey.get(keyOf(set)) ?? NONE));
  }
  return sets;
}

function withValues(settings: Node, parameters: GeneratorParameters): GeneratorParameters {
  const values = nodeAt(settings, 'values');
  if (!values) return parameters;
  return joined(
    parameters,
    known(
      flattened(
        mapScalars(values, (scalar) => rendered(scalar, parameters)),
        'values.',
      ),
    ),
  );
}

/** A set is kept where it is not known whether the selector matches. */
function selected(sets: GeneratorParameters[], selector: Node | undefined): GeneratorParameters[] {
  const requirements = selector && readSelector(Field.root(selector, undefined, false));
  if (!requirements) return sets;
  return sets.filter(({ values, isComplete }) =>
    requirements.every((requirement) => {
      const value = scalarAt(values.get(requirement.key));
      if (value ? value.placeholder : !isComplete) return true;
      return satisfies(new Map(value ? [[requirement.key, value.source]] : []), requirement);
    }),
  );
}

/** The map under a generator's type, such as `list` or `git`. */
export const settingsOf = (generator: Node): { key: string; value: Node } | undefined =>
  entriesAt(generator).find(({ key }) => key !== 'selector');

export function parametersOf(generator: Node, context: GeneratorContext, outer = NONE): GeneratorParameters[] {
  const { key: type, value: settings = generator } = settingsOf(generator) ?? {};
  let sets = [UNKNOWN];
  if (type === 'git') sets = fromGit(settings, context);
  else if (type === 'list') sets = fromList(settings, outer);
  else if (type === 'matrix') sets = fromMatrix(settings, context);
  else if (type === 'merge') sets = fromMerge(settings, context);
  return selected(
    sets.map((set) => withValues(settings, set)),
    nodeAt(generator, 'selector'),
  );
}
