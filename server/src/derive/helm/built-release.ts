// What a build records about each chart that it installs.
import type { Chunk } from '../../model/chunk';
import type { Field } from '../../model/field';
import type { Node, Span } from '../../syntax/nodes';
import type { IgnoredKey } from '../declarations/declaration';
import { textAt } from '../kustomize/trees';
import type { ProjectFiles } from '../project-files';
import {
  answerIn,
  answerUriOf,
  type HelmFlags,
  type RenderOutcome,
  type RemoteChart,
  type RenderAnswer,
  type RenderRequest,
} from './exchange';

/** A chart with its values, as a HelmRelease, an Application or a kustomization writes it. */
export interface WrittenRelease extends HelmFlags {
  /** Where the chart is named. */
  readonly at: Field;
  readonly chart: string | undefined;
  /** Any text that names the chart's publisher. */
  readonly repository: string;
  readonly version?: string;
  /** The folder of a chart that is in the project. */
  readonly folder?: string;
  /** Where to pull any other chart from, if the files say so. */
  readonly remote?: RemoteChart;
  readonly name: string;
  readonly namespace: string | undefined;
  /** Argo CD can give the templates another namespace than the one that it applies their objects to. */
  readonly namespaceInTemplates?: string;
  /** The weakest first. Undefined stands for values that cannot be read. */
  readonly layers: readonly (Node | undefined)[];
}

/** What installs a release. */
export interface Installer {
  /** It names the release, and stays the same while its values and its chart are edited. */
  readonly key: string;
  /** For messages, such as `HelmRelease wiki`. */
  readonly label: string;
  readonly root: Field;
  readonly chunk: Chunk;
  /** The chart is rendered on its own, since nothing in the files installs it. */
  readonly isUninstalled?: boolean;
  /** Its chart may print Applications, which decide what else must be rendered. */
  readonly comesFirst?: boolean;
}

export interface BuiltRelease extends Installer, Pick<WrittenRelease, 'chart' | 'name' | 'namespace'> {
  readonly version: string | undefined;
  /** Where the chart is named. */
  readonly at: Span;
  /** Unless it is `rendered`, the build lacks the release's objects, and the table declares what it can. */
  readonly state: RenderOutcome['state'];
  /** Why it is not rendered, as a clause. */
  readonly reason: string | undefined;
  /** The dependencies that it is rendered without. The table declares what it can for them. */
  readonly missing: readonly string[];
  readonly ignoredKeys: readonly IgnoredKey[];
  readonly written: WrittenRelease;
  /** Undefined if the files do not say where the chart is. */
  readonly request: RenderRequest | undefined;
  readonly answer: RenderAnswer | undefined;
}

/** For the release at `index` among those of a resource. `build` is the id of the build that holds the resource. */
export function releaseKey(build: string | undefined, uri: string, resource: Node | undefined, index: number): string {
  const identity = [['kind'], ['metadata', 'namespace'], ['metadata', 'name']].map((path) => textAt(resource, ...path));
  return [build ?? '', uri, ...identity, index].join(' ');
}

export function answerFor(files: ProjectFiles, key: string): RenderAnswer | undefined {
  const file = files.get(answerUriOf(key));
  return file && answerIn(file);
}
