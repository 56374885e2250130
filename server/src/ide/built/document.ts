// The storage that some builds give, as one YAML text in which each line knows where it was written.
import type { Location } from 'vscode-languageserver-types';
import type { Build } from '../../derive/builds/build';
import { isKustomization } from '../../derive/kustomize/folders';
import { STAND_IN_KIND } from '../../derive/declarations/declaration';
import { isPatch } from '../../model/certainty';
import type { Field } from '../../model/field';
import { podSpecOf, type KubeObject } from '../../model/objects';
import { secretIn } from '../../model/secrets';
import type { Node, ScalarNode, Span } from '../../syntax/nodes';
import { writeString } from '../../syntax/scalars';
import { addTo } from '../../text/lists';
import { shortened } from '../../text/strings';
import { folderOf, isInside } from '../../text/uris';
import { titleOfBuild } from '../../workspace/whereabouts';
import { storageObjectsOf } from '../../workspace/summary';
import type { Workspace } from '../../workspace/workspace';
import { shortPlaceOf } from '../hover/links';

export interface BuiltDocument {
  readonly text: string;
  /** For each line of the text, where its value is written. */
  readonly origins: readonly (Location | null)[];
}

/** The builds that read a file or build its folder, or those with the given ids, or else all. */
export interface BuildChoice {
  readonly uri?: string | undefined;
  readonly builds?: readonly string[] | undefined;
}

interface Line {
  readonly text: string;
  readonly at?: Span | undefined;
  readonly note?: string | undefined;
}

const MAX_OBJECTS = 2000;

const comment = (text: string): string => `# ${shortened(text, 400)}`;

function scalarLine(node: ScalarNode): Line {
  const secret = secretIn(node);
  const text = typeof node.value === 'string' ? writeString(node.value) : String(node.value);
  if (secret !== undefined) return { text, at: node, note: `hidden: it comes from the Secret ${secret}` };
  return { text, at: node, note: node.placeholder && 'unknown: these files do not fill it in' };
}

const indented = (line: Line): Line => ({ ...line, text: `  ${line.text}` });

function isInline(node: Node): boolean {
  return node.type === 'scalar' || (node.type === 'map' ? node.entries : node.items).length === 0;
}

/** `isShown` leaves out the keys and items for which it is false. */
function linesOf(node: Node, isShown: (node: Node) => boolean): Line[] {
  if (node.type === 'scalar') return [scalarLine(node)];
  if (isInline(node)) return [{ text: node.type === 'map' ? '{}' : '[]', at: node }];
  if (node.type === 'list') {
    return node.items
      .filter(isShown)
      .flatMap((item) =>
        linesOf(item, isShown).map((line, index) =>
          index === 0 ? { ...line, text: `- ${line.text}` } : indented(line),
        ),
      );
  }
  return node.entries
    .filter(({ value }) => isShown(value))
    .flatMap((entry) => {
      const key = `${writeString(entry.key)}:`;
      const below = linesOf(entry.value, isShown);
      if (isInline(entry.value)) return below.map((line) => ({ ...line, text: `${key} ${line.text}` }));
      return [{ text: key, at: entry }, ...below.map(indented)];
    });
}

/** Of a workload, only its name and what decides its claims. */
function shownPartsOf(workload: KubeObject): Set<Node | undefined> {
  const shown = new Set<Node | undefined>();
  const addBelow = (field: Field): void => {
    shown.add(field.node);
    field.children.forEach(addBelow);
  };
  const paths = ['apiVersion', 'kind', 'metadata.name', 'metadata.namespace', 'spec.replicas'];
  const ofSets = ['spec.persistentVolumeClaimRetentionPolicy', 'spec.volumeClaimTemplates'];
  const volumes = podSpecOf(workload)
    .get('volumes')
    .items.filter((volume) => volume.get('persistentVolumeClaim').present || volume.get('ephemeral').present);
  for (const part of [...[...paths, ...ofSets].map((path) => workload.root.at(path)), ...volumes]) {
    addBelow(part);
    for (let above = part.parent; above && part.present; above = above.parent) shown.add(above.node);
  }
  return shown;
}

function objectLines(object: KubeObject): Line[] {
  const { root, declaredBy, role } = object;
  const shown = role === 'workload' ? shownPartsOf(object) : undefined;
  const remarks = [
    declaredBy && `Made by ${declaredBy.label}. Only the fields that follow from its values are shown.`,
    shown && !declaredBy && 'Only its storage is shown.',
    root.partial && !declaredBy && 'Unknown: something that cannot be followed may change this object.',
  ];
  return [
    { text: '---' },
    ...remarks.flatMap((remark) => (remark ? { text: comment(remark), at: root.keySpan } : [])),
    ...(root.node ? linesOf(root.node, (node) => shown?.has(node) ?? true) : []),
  ];
}

const isPrinted = (object: KubeObject): boolean => !object.owner && !isPatch(object) && object.kind !== STAND_IN_KIND;

/** A build that holds Flux Kustomizations or Applications also stands for what they build. */
function chosenBuilds(
  { builds: all }: Workspace,
  { uri, builds: ids }: BuildChoice,
  ofFile: readonly Build[],
): Build[] {
  if (ids) return all.filter(({ id }) => ids.includes(id));
  if (uri === undefined) return [...all];
  const top = isKustomization(uri) ? folderOf(uri) : uri;
  const isStart = ({ owner, folder }: Build): boolean => owner?.resource.chunk.uri === uri || isInside(top, folder);
  const chosen = new Set(all.filter(isStart));
  const children = new Map<string | undefined, Build[]>();
  for (const build of all) addTo(children, build.owner?.parent, build);
  for (const build of chosen) for (const child of children.get(build.id) ?? []) chosen.add(child);
  const direct = new Set(ofFile);
  return all.filter((build) => chosen.has(build) || direct.has(build) || build.reads.has(uri));
}

export function builtDocument(workspace: Workspace, choice: BuildChoice): BuiltDocument {
  const ofFile = choice.uri === undefined ? [] : workspace.objectsFrom(choice.uri);
  const builds = chosenBuilds(workspace, choice, workspace.buildsOf(choice.uri ?? ''));
  const sections = [
    { title: 'Not part of any build', isIncomplete: false, objects: ofFile.filter(({ build }) => !build) },
    ...builds
      .map((build) => ({
        title: titleOfBuild(build, workspace),
        isIncomplete: build.isIncomplete,
        objects: workspace.objectsOf(build),
      }))
      .sort((one, other) => one.title.localeCompare(other.title, 'en')),
  ];
  const texts = [comment('The storage that is built. Go to Definition on a line opens the place that set it.')];
  const origins: (Location | null)[] = [null];
  const add = ({ text, at, note }: Line, object?: KubeObject): void => {
    const origin = (object && at && workspace.locate(object, at)) ?? null;
    const isFromElsewhere = origin !== null && origin.uri !== object?.chunk.uri && !text.endsWith(':');
    const remark = note ?? (isFromElsewhere ? shortPlaceOf(origin) : undefined);
    texts.push(remark === undefined ? text : `${text} ${comment(remark)}`);
    origins.push(origin);
  };
  let count = 0;
  for (const { title, isIncomplete, objects } of sections) {
    const printed = storageObjectsOf({ objects }).filter(isPrinted);
    if (count > MAX_OBJECTS || (printed.length === 0 && !isIncomplete)) continue;
    add({ text: '' });
    add({ text: comment(`==== ${title} ====`) });
    if (isIncomplete) add({ text: comment('Unknown: it may hold more, from something that cannot be followed.') });
    for (const object of printed.slice(0, MAX_OBJECTS - count))
      for (const line of objectLines(object)) add(line, object);
    count += printed.length;
  }
  if (count === 0) add({ text: comment('No storage is built from here.') });
  if (count > MAX_OBJECTS) add({ text: comment(`Only the first ${MAX_OBJECTS} objects are shown. Choose one build.`) });
  return { text: `${texts.join('\n')}\n`, origins };
}
