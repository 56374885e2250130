// Projects with builds, and what is found in them.
import { readdirSync, readFileSync } from 'node:fs';
import { join, relative } from 'node:path';
import { fileURLToPath } from 'node:url';
import { stringify } from 'yaml';
import { toJson } from '../../server/src/syntax/nodes';
import { project, uriOf } from '../support/storage';

export const OVERLAYS = fileURLToPath(new URL('../data/overlays', import.meta.url));

/** The text of every file below a folder, by relative path. */
export const filesIn = (folder) =>
  Object.fromEntries(
    readdirSync(folder, { recursive: true, withFileTypes: true })
      .filter((entry) => entry.isFile())
      .map((entry) => join(entry.parentPath, entry.name))
      .map((path) => [relative(folder, path).replaceAll('\\', '/'), readFileSync(path, 'utf8')]),
  );

export const fluxKustomization = (name, spec, metadata = {}) =>
  stringify({
    apiVersion: 'kustomize.toolkit.fluxcd.io/v1',
    kind: 'Kustomization',
    metadata: { name, ...metadata },
    spec: { sourceRef: { kind: 'GitRepository', name: 'fleet' }, ...spec },
  });

export const REPOSITORY = 'https://git.example.com/team/fleet.git';

export const application = (name, source, spec = {}) =>
  stringify({
    apiVersion: 'argoproj.io/v1alpha1',
    kind: 'Application',
    metadata: { name },
    spec: { source: { repoURL: REPOSITORY, ...source }, ...spec },
  });

/** Every finding of a project, with its file and the text that it underlines. */
export function findings(files, service = project(files)) {
  return Object.keys(files).flatMap((path) => {
    const file = service.view(uriOf(path));
    const { lines, text } = file.sourceFile;
    return service.diagnose(file).map((found) => {
      const under = text.slice(lines.offsetAt(found.range.start), lines.offsetAt(found.range.end));
      return { ...found, file: path, under };
    });
  });
}

/** Each finding as `file code underlined`. */
export const summaries = (files) => findings(files).map(({ file, code, under }) => `${file} ${code} ${under}`);

/** The built resources of one kind, as JSON. */
export const built = (files, kind = 'PersistentVolumeClaim') =>
  project(files)
    .snapshot.builds.flatMap(({ resources }) => resources.map(({ node }) => toJson(node)))
    .filter((resource) => resource.kind === kind);
