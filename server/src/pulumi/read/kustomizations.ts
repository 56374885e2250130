// A kustomization converts as what it builds.
import { KIND_INFO } from '../../catalog/kinds';
import { buildFolder, isKustomization, type FolderBuild } from '../../derive/builds/builds';
import type { ProjectFiles } from '../../derive/project-files';
import { viewOf } from '../../diagnostics/file-view';
import type { Chunk } from '../../model/chunk';
import { derivedObjects, type BuildName } from '../../model/objects';
import { quoted } from '../../text/wording';
import { folderOf, isInside } from '../../text/uris';
import type { Workspace } from '../../workspace/workspace';
import { Reporter, type ConversionLog } from '../log';
import { logicalName } from '../names';
import type { PulumiInput, PulumiSource } from '../options';
import { commentsOf } from './comments';
import type { FoundObject } from './found';

export interface ChosenBuild extends FolderBuild {
  readonly source: PulumiSource;
  /** The URIs of the files that it reads. */
  readonly reads: ReadonlySet<string>;
}

const STOPS_KUSTOMIZE = new Set(['build-fails', 'defined-twice']);

function build(source: PulumiSource): ChosenBuild[] {
  const { workspace, uri } = source.file;
  const reads = new Set<string>();
  const files: ProjectFiles = {
    roots: workspace.roots,
    get: (wanted) => reads.add(wanted) && workspace.sourceFile(wanted),
    list: (folder, deep) =>
      Array.from(workspace.sourceFiles(), (file) => file.uri)
        .filter((each) => (deep ? isInside(folder, each) : folderOf(each) === folder))
        .sort(),
    configurationOf: (of) => workspace.configurationOf(of),
  };
  const built = buildFolder(files, folderOf(uri));
  return built ? [{ ...built, source, reads }] : [];
}

const isComponent = ({ file }: PulumiSource): boolean => file.sourceFile.allChunks[0]?.objects[0]?.kind === 'Component';

/** A folder with a kustomization of its own stands for that alone. Any other stands for those in it that no other includes. */
export function chooseBuilds({ sources, folders = [] }: PulumiInput): ChosenBuild[] {
  const kustomizations = sources.filter(({ file, selections }) => isKustomization(file.uri) && !selections);
  const named = kustomizations.filter(({ file, found }) => !found || folders.includes(folderOf(file.uri)));
  const others = kustomizations
    .filter(
      (source) => !isComponent(source) && !named.some(({ file }) => isInside(folderOf(file.uri), source.file.uri)),
    )
    .flatMap(build);
  const isIncluded = (inner: ChosenBuild): boolean =>
    others.some((outer) => outer.reads.has(inner.source.file.uri) && !inner.reads.has(outer.source.file.uri));
  return [...named.flatMap(build), ...others.filter((each) => !isIncluded(each))];
}

/** With the id of the workspace's own build of the folder, whose findings then count. */
function nameOf(workspace: Workspace, { name, file }: PulumiSource): BuildName {
  const folder = folderOf(file.uri);
  const id = workspace.builds.find((known) => known.folder === folder)?.id ?? folder;
  return { id, label: name.replace(/[/\\]?[^/\\]*$/, '') || '.' };
}

/** A stack that was made from the files as they are written has the object under another logical name. */
function warnOfNewName(found: readonly FoundObject[]): void {
  for (const { object, reporter } of found) {
    const written = (object.chunk as Chunk).objects.find(({ root }) => root.node?.start === object.root.node?.start);
    if (!written || !KIND_INFO.get(object.kind)?.holdsData) continue;
    const [was, is] = [written, object].map(({ name, namespace }) => quoted(logicalName({ name, namespace })));
    if (was === is) continue;
    const risk = `If a stack has it as ${was}, from this file alone, Pulumi would delete that one: for such a stack, name the files.`;
    return reporter.say('warning', object.root.keySpan, `As it is built, this object's logical name is ${is}. ${risk}`);
  }
}

/** Reports what kustomize would stop on, and what cannot be followed. `unread` gains the places of the latter. */
export function builtObjects(chosen: ChosenBuild, log: ConversionLog, unread: Set<string>): FoundObject[] {
  const { source, resources, problems, unfollowed } = chosen;
  const { workspace, sourceFile } = source.file;
  const reporter = new Reporter(log, workspace, sourceFile.allChunks[0] ?? sourceFile);
  for (const { code, at, message } of problems) {
    if (STOPS_KUSTOMIZE.has(code))
      reporter.say('error', at, `${message} To convert the files as they are written, name them.`);
    else if (code === 'patch-matches-nothing') reporter.say('warning', at, message);
  }
  for (const { at, what } of unfollowed) {
    const advice = 'To be sure, convert the output of kustomize build.';
    reporter.say('warning', at, `Kubestow cannot follow ${what}, so the program may lack objects or values. ${advice}`);
    const place = reporter.placeOf(at);
    unread.add(place ? `${place.source}:${place.range.start.line + 1}` : source.name);
  }
  const name = nameOf(workspace, source);
  const found = resources.flatMap(({ node, chunk }): FoundObject | [] => {
    const [object] = derivedObjects(node, chunk, { build: name });
    if (!object) return [];
    // A kustomization's comments are not about what it generates, and a List's are not about each item.
    const hasOwnText = !isKustomization(chunk.uri) && chunk.objects[0]?.role !== 'list';
    return {
      object,
      file: viewOf(workspace, chunk.uri, source.file.isReleaseChosen ? source.file.release : undefined),
      reporter: new Reporter(log, workspace, chunk),
      comments: hasOwnText ? commentsOf(chunk) : [],
      commentsAbove: [],
      commentsBelow: [],
    };
  });
  warnOfNewName(found);
  return found;
}
