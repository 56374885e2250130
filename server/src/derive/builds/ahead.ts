// One build may take in a whole repository. Building its bases first, one at a time, lets the server pause in between.
import type { SourceFile } from '../../model/source-file';
import { mapInSteps, type Work } from '../../text/work';
import { isComponent } from '../kustomize/folders';
import { buildBase } from '../kustomize/kustomize';
import { checkedChunksOf } from '../kustomize/resources';
import type { ProjectFiles } from '../project-files';
import { outlineOf } from './plan';

/** `fresh` are the build files that are new or have changed. */
export function* buildBasesAhead(files: ProjectFiles, fresh: readonly SourceFile[]): Work {
  const byFolder = new Map<string, SourceFile>();
  const listed = new Set<string>();
  for (const file of fresh) {
    const { kustomization, included } = outlineOf(file);
    if (kustomization && !isComponent(kustomization)) byFolder.set(kustomization.folder, file);
    for (const uri of included) listed.add(uri);
    yield;
  }
  // One base may list long files, so their documents are parsed first.
  for (const uri of listed) {
    const file = files.get(uri);
    yield* mapInSteps(file ? checkedChunksOf(file) : [], (chunk) => chunk.root);
  }
  // The set grows while it is walked, so each base comes after a kustomization that lists it.
  const topDown = new Set([...byFolder.keys()].filter((folder) => !listed.has(folder)));
  for (const folder of topDown) {
    const file = byFolder.get(folder);
    for (const uri of file ? outlineOf(file).included : []) topDown.add(uri);
  }
  for (const folder of [...topDown].reverse()) {
    const file = listed.has(folder) ? byFolder.get(folder) : undefined;
    const kustomization = file && outlineOf(file).kustomization;
    if (kustomization && !buildBase(files, kustomization)) return;
    yield;
  }
}
