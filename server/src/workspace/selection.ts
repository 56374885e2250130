// The objects that some files stand for.
import { isSuperseded } from '../derive/declarations/declaration';
import { isKustomization } from '../derive/kustomize/folders';
import { hasDoubt } from '../model/certainty';
import type { KubeObject } from '../model/objects';
import { folderOf } from '../text/uris';
import { isBuiltTwice } from './whereabouts';
import type { Workspace } from './workspace';

/** A chart's template whose claims its values declare. */
function isFilledInByValues({ chunk, declaredBy }: KubeObject, workspace: Workspace): boolean {
  const chart = /^(.*)\/templates\//.exec(chunk.uri)?.[1];
  if (chart === undefined || declaredBy || !/\{\{.*\.Values|\{\{.*\.size/.test(chunk.text)) return false;
  return workspace
    .objectsFrom(`${chart}/values.yaml`)
    .some(({ declaredBy: values, kindSpec }) => values && kindSpec?.namespaced);
}

/** Another object stands for the same thing, and says more. */
const isRepeat = (object: KubeObject, workspace: Workspace): boolean =>
  isBuiltTwice(object, workspace) ||
  (hasDoubt(object, 'not-installed') && isSuperseded(object, workspace.objectsFrom(object.chunk.uri))) ||
  (object.kindSpec?.namespaced === true && isFilledInByValues(object, workspace));

/** Those to which one of the files gives a value, and all that a kustomization among them builds. Each appears once. */
export function objectsOfFiles(workspace: Workspace, uris: readonly string[]): KubeObject[] {
  const given = new Set(uris);
  const folders = new Set(uris.filter(isKustomization).map(folderOf));
  const objects = new Set(uris.flatMap((uri) => workspace.objectsFrom(uri)));
  for (const build of workspace.builds) {
    if (folders.has(build.folder) || given.has(build.owner?.resource.chunk.uri ?? ''))
      for (const object of workspace.objectsOf(build)) objects.add(object);
  }
  return [...objects].filter((object) => !isRepeat(object, workspace));
}
