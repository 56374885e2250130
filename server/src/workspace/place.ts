// What decides which other objects an object can mean.
import { KINDS } from '../catalog/structure';
import type { Build } from '../derive/builds/build';
import { isArchivePath } from '../derive/builds/undeployed';
import { isLive, type KubeObject } from '../model/objects';
import { folderOf, isProjectUri } from '../text/uris';
import type { FileTree } from './file-tree';

/** Shared by the objects of one file, or by those that one build takes from one file. */
export interface Place {
  readonly uri: string;
  readonly folder: string;
  readonly inProject: boolean;
  /** The workspace folder that holds it. */
  readonly root: string;
  /** Such as `prod`, where a path names one. */
  readonly environment: string;
  readonly isDump: boolean;
  /** It was named together with all other files, as part of one cluster. */
  readonly isOneCluster: boolean;
  /** One bit for each storage kind in the file, and for Pod and Node. */
  readonly kinds: number;
  /** The id of the build. */
  readonly build: string | undefined;
  readonly isVariant: boolean;
  /** The id of the cluster, where Flux or Argo CD applies it. */
  readonly cluster: string | undefined;
  /** It lies in an archive, or in a build that nothing deploys. */
  readonly isSetAside: boolean;
}

const ENVIRONMENT_PARENT = /^(?:overlays?|envs?|environments?|clusters)$/;
const SHARED_FOLDER = /^(?:_?base|common|shared)$/;
const ENVIRONMENT_WORDS = new Map(
  Object.entries({
    dev: 'dev',
    development: 'dev',
    qa: 'qa',
    uat: 'uat',
    stage: 'staging',
    staging: 'staging',
    prod: 'prod',
    production: 'prod',
  }),
);

/** The environment that a path names, as `overlays/east/pv.yaml` and `pv-prod.yaml` do. Empty if it names none. */
function environmentOf(path: string): string {
  const folders = path.toLowerCase().split('/');
  const words = folders.pop()?.split(/[-_.]/) ?? [];
  const parent = folders.slice(0, -1).findLastIndex((folder) => ENVIRONMENT_PARENT.test(folder));
  const child = parent < 0 ? undefined : folders[parent + 1];
  if (child && !SHARED_FOLDER.test(child)) return ENVIRONMENT_WORDS.get(child) ?? child;
  return ENVIRONMENT_WORDS.get([...folders, ...words].findLast((word) => ENVIRONMENT_WORDS.has(word)) ?? '') ?? '';
}

const KIND_BITS = new Map([...KINDS.keys(), 'Pod', 'Node'].map((kind, index) => [kind, 1 << index]));

type Contents = Pick<Place, 'kinds' | 'isDump'>;

export function contentsOf(objects: readonly KubeObject[]): Contents {
  let kinds = 0;
  let isDump = false;
  for (const object of objects) {
    if (object.role === 'list' || object.owner) continue;
    kinds |= KIND_BITS.get(object.kind) ?? 0;
    isDump ||= isLive(object);
  }
  return { kinds, isDump };
}

export function placeOfFile(
  uri: string,
  { roots, options: { isOneCluster = false } }: FileTree,
  { kinds, isDump }: Contents = { kinds: 0, isDump: false },
): Place {
  const root = roots.reduce(
    (longest, other) => (other.length > longest.length && uri.startsWith(`${other}/`) ? other : longest),
    '',
  );
  return {
    uri,
    folder: folderOf(uri),
    inProject: isProjectUri(uri),
    root,
    environment: environmentOf(uri.slice(root.length)),
    isDump,
    kinds,
    isOneCluster,
    build: undefined,
    isVariant: false,
    cluster: undefined,
    isSetAside: root !== '' && isArchivePath(uri.slice(root.length)),
  };
}

export function placeInBuild(uri: string, build: Build, files: FileTree): Place {
  const place = placeOfFile(uri, files);
  const environment = environmentOf(`${build.folder.slice(place.root.length)}/`) || place.environment;
  const { id, hasDeployer, isSetAside } = build.cluster;
  const cluster = hasDeployer ? id : undefined;
  // A HelmRelease's objects are applied together with what its own build holds, such as a claim that it mounts.
  const appliedWith = (build.owner?.tool === 'helm' ? build.owner.parent : undefined) ?? build.id;
  return { ...place, environment, build: appliedWith, isVariant: build.isVariant, cluster, isSetAside };
}

export const isSamePlace = (one: Place, other: Place): boolean =>
  (Object.keys(one) as (keyof Place)[]).every((key) => one[key] === other[key]);
