// What a kustomization file says about the files around it.
import { Field } from '../manifest/field';
import { parse } from '../manifest/parse';

export interface Kustomization {
  /** Absolute paths of files, and of folders with a kustomization of their own. */
  readonly resources: readonly string[];
  /** Folders whose patches also apply to this one's resources. They are among `resources` too. */
  readonly components: readonly string[];
  readonly patchFiles: readonly string[];
  /** Patch files that say themselves which objects they change. */
  readonly untargetedPatchFiles: readonly string[];
  /** What its other patches and its replacements change, each as `targetId` writes it. */
  readonly targets: readonly string[];
  readonly namespace: string | undefined;
}

export const ANY = '*';

export const targetId = (kind: string | undefined, name: string | undefined): string => `${kind ?? ANY}/${name ?? ANY}`;

export const KUSTOMIZATION_NAMES: readonly string[] = ['kustomization.yaml', 'kustomization.yml', 'Kustomization'];

export const isKustomization = (path: string): boolean => KUSTOMIZATION_NAMES.includes(path.slice(Math.max(path.lastIndexOf('/'), path.lastIndexOf('\\')) + 1));

export const folderOf = (path: string): string => path.slice(0, Math.max(0, path.lastIndexOf('/')));

function resolvePath(folder: string, relative: string): string {
  const segments = relative.startsWith('/') ? [''] : folder.split('/');
  for (const segment of relative.split('/')) {
    if (segment === '..') segments.pop();
    else if (segment !== '' && segment !== '.') segments.push(segment);
  }
  return segments.join('/');
}

// A target's name is a regular expression, so only a plain one narrows it down.
const selected = (target: Field): string => targetId(target.get('kind').string, /^[a-z0-9-]+$/.exec(target.get('name').string ?? '')?.[0]);

function inlineTarget(patch: string): string {
  const root = Field.root(parse(patch).root, undefined, false);
  return targetId(root.get('kind').string, root.at('metadata.name').string);
}

export function readKustomization(path: string, text: string): Kustomization {
  const root = Field.root(parse(text).root, undefined, false);
  const resolve = (relative: string): string => resolvePath(folderOf(path), relative);
  const patchFiles: string[] = [];
  const untargetedPatchFiles: string[] = [];
  const targets = root.get('replacements').items.flatMap((item) => item.get('targets').items.map((target) => selected(target.get('select'))));

  for (const patch of ['patches', 'patchesStrategicMerge', 'patchesJson6902'].flatMap((key) => root.get(key).items)) {
    const isInline = patch.string?.includes('\n') === true;
    const file = isInline ? undefined : (patch.string ?? patch.get('path').string);
    const inline = isInline ? patch.string : patch.get('patch').string;
    if (file) patchFiles.push(resolve(file));
    if (patch.get('target').present) targets.push(selected(patch.get('target')));
    else if (file) untargetedPatchFiles.push(resolve(file));
    else if (inline) targets.push(inlineTarget(inline));
  }
  const namespace = root.get('namespace');
  return {
    resources: ['resources', 'bases', 'components'].flatMap((key) => root.get(key).strings).map(resolve),
    components: root.get('components').strings.map(resolve),
    patchFiles,
    untargetedPatchFiles,
    targets,
    namespace: namespace.isPlaceholder ? '' : namespace.string || undefined,
  };
}
