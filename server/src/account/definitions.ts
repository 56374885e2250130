// Deleting a CustomResourceDefinition deletes every resource of its kind, and with them the claims that they own.
import { KIND_INFO } from '../catalog/kinds';
import type { Build } from '../derive/builds/build';
import { idOf, isDefinition } from '../derive/kustomize/resources';
import { Field } from '../model/field';
import type { SourceFile } from '../model/source-file';
import { cached } from '../text/cached';
import type { Workspace } from '../workspace/workspace';
import { describeApplied, groupOf, ownersOf, type Applied } from './applied';
import { clusterOf, clustersOf } from './clusters';
import type { Fates } from './fates';
import type { Comparison, Sides } from './sides';
import { claimTemplatesOf } from './stateful-sets';

const DEFINITION = 'CustomResourceDefinition';

// Matches name: clusters.postgresql.cnpg.io, at the depth of metadata. Definitions are too long to parse for it.
const NAME = /^ {1,4}name: *["']?([a-z\d]+\.[a-z\d.-]+)/m;

const namesIn = cached((file: SourceFile): string[] =>
  file.text.includes(DEFINITION) && !file.isPatch
    ? file.allChunks.filter(isDefinition).flatMap(({ text }) => NAME.exec(text)?.[1] ?? [])
    : [],
);

function namesReadBy(build: Build | undefined, workspace: Workspace): string[] {
  const files = [...(build?.reads ?? [])].flatMap((uri) => workspace.sourceFile(uri) ?? []);
  return files.flatMap(namesIn);
}

/** For each build of a deployer or a release, the names of the definitions that it has in `one` and not in `other`. */
function onlyIn(one: Workspace, other: Workspace): [Build, string[]][] {
  const edited = one.builds.filter((build) => build.owner && other.buildOf(build) !== build);
  return edited.map((build) => {
    const others = new Set(namesReadBy(other.buildOf(build), other));
    return [build, namesReadBy(build, one).filter((name) => !others.has(name))];
  });
}

/** The builds of the baseline that lose definitions, each with their names. One that another build gains has moved. */
export function droppedDefinitions({ earlier, current }: Comparison): [Build, string[]][] {
  const lost = onlyIn(earlier, current).filter(([, names]) => names.length > 0);
  const gained = new Set(lost.length > 0 ? onlyIn(current, earlier).flatMap(([, names]) => names) : []);
  return lost
    .map(([build, names]): [Build, string[]] => [build, names.filter((name) => !gained.has(name))])
    .filter(([, names]) => names.length > 0);
}

/** Checks leave definitions out of a build, so it is run again with them. A patch may have marked them to be kept. */
const exactResourcesOf = cached((workspace: Workspace) =>
  cached((build: Build) => workspace.exactBuild(build)?.resources ?? []),
);

function deletedDefinitions(sides: Sides, fates: Fates): Applied[] {
  const { earlier, current, was } = sides;
  return droppedDefinitions(sides).flatMap(([build, names]) => {
    // A remote base that takes their place may hold them.
    if (!build.isIncomplete && current.buildOf(build)?.isIncomplete) return [];
    return exactResourcesOf(earlier)(build).flatMap(({ node, chunk }) => {
      const { kind, name } = idOf(node);
      if (kind !== DEFINITION || !names.includes(name)) return [];
      const root = Field.root(node, undefined, false);
      const definition = { kind, name, namespace: '', root, chunk, build, owner: was.ownerOf(build) };
      return fates.of(definition)?.action === 'deleted' ? definition : [];
    });
  });
}

const holdsData = ({ object, kind }: Applied): boolean =>
  KIND_INFO.get(kind)?.holdsData === true || (object !== undefined && claimTemplatesOf(object).length > 0);

/** The definitions that are deleted while a resource of their kind still holds data, each with a sentence on it. */
export function definitionsAtRisk(sides: Sides, fates: Fates): { resource: Applied; text: string }[] {
  const definitions = deletedDefinitions(sides, fates);
  if (definitions.length === 0) return [];
  const { was } = sides;
  const holders = was.objects.filter(holdsData).flatMap((object) => [object, ...ownersOf(object)]);
  const staying = [...new Set(holders)].filter((holder) => {
    const fate = fates.of(holder);
    return fate?.action !== 'deleted' && !fate?.isAbsent;
  });
  return definitions.flatMap((definition) => {
    const spec = definition.root.get('spec');
    const [first, ...others] = staying.filter(
      (holder) =>
        holder.kind === spec.at('names.kind').string &&
        groupOf(holder.root) === spec.get('group').string &&
        !clustersOf(was).areApart(clusterOf(definition), clusterOf(holder)),
    );
    if (!first) return [];
    const more = others.length > 0 ? ` and ${others.length} more` : '';
    const text = `${describeApplied(definition)} is deleted. That deletes ${describeApplied(first)}${more}, and can delete the data too.`;
    return { resource: definition, text };
  });
}
