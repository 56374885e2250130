// The objects that some files stand for.
import { isSuperseded } from '../derive/declarations/declaration';
import type { KubeObject } from '../model/objects';
import { folderOf } from '../text/uris';
import type { Workspace } from '../workspace/workspace';

/** A chart's template whose claims its values declare. */
function isFilledInByValues({ chunk, declaredBy }: KubeObject, workspace: Workspace): boolean {
  const chart = /^(.*)\/templates\//.exec(chunk.uri)?.[1];
  if (chart === undefined || declaredBy || !/\{\{.*\.Values|\{\{.*\.size/.test(chunk.text)) return false;
  return workspace
    .objectsFrom(`${chart}/values.yaml`)
    .some(({ declaredBy: values, kindSpec }) => values && kindSpec?.namespaced);
}

/** Those to which one of the files gives a value, and all that a kustomization among them builds. Each appears once. */
export function objectsOfFiles(workspace: Workspace, uris: readonly string[]): KubeObject[] {
  const given = new Set(uris);
  const folders = new Set(uris.filter((uri) => /\/kustomization[^/]*$/i.test(uri)).map(folderOf));
  const builds = new Set(
    workspace.builds
      .filter(({ folder, owner }) => folders.has(folder) || given.has(owner?.resource.chunk.uri ?? ''))
      .map(({ id }) => id),
  );
  const objects = new Set(uris.flatMap((uri) => workspace.objectsFrom(uri)));
  for (const object of workspace.objects()) if (object.build && builds.has(object.build.id)) objects.add(object);
  return [...objects].filter(
    (object) =>
      !object.patch &&
      !object.chunk.broken &&
      !(object.declaredBy && isSuperseded(object, workspace.objectsFrom(object.chunk.uri))) &&
      !(object.kindSpec?.namespaced && isFilledInByValues(object, workspace)),
  );
}
