// What the `Chart.yaml` of a chart in the project says.
import type { Field } from '../../model/field';
import { uriAt } from '../kustomize/folders';
import type { ProjectFiles } from '../project-files';
import { fieldOf } from './compose';
import { Surroundings } from './surroundings';

export interface ListedDependency {
  /** Its values lie under this key. */
  readonly key: string;
  readonly chart: string | undefined;
  readonly repository: string;
  readonly version?: string;
  /** Paths of values, with commas between them. The first that is set says whether it is enabled. */
  readonly condition: string | undefined;
  /** Where it would lie in the project. */
  readonly folder?: string;
}

export interface ChartManifest {
  readonly folder: string;
  readonly name: string;
  readonly isLibrary: boolean;
  readonly dependencies: readonly ListedDependency[];
}

function dependencyOf(item: Field, folder: string): ListedDependency[] {
  const chart = item.get('name').string;
  const repository = item.get('repository').string ?? '';
  const key = item.get('alias').string ?? chart;
  const path = repository === '' ? `charts/${chart}` : /^file:\/\/(.*)/.exec(repository)?.[1];
  const version = item.get('version').quantityText;
  const condition = item.get('condition').string;
  return key ? [{ key, chart, repository, version, condition, folder: path && uriAt(folder, path) }] : [];
}

export function chartManifestIn(files: ProjectFiles, folder: string): ChartManifest | undefined {
  const [node] = new Surroundings(files, folder).valuesIn(`${folder}/Chart.yaml`);
  const manifest = fieldOf(node);
  const name = manifest.get('name').string;
  if (name === undefined) return undefined;
  const dependencies = manifest.get('dependencies').items.flatMap((item) => dependencyOf(item, folder));
  return { folder, name, isLibrary: manifest.get('type').string === 'library', dependencies };
}
