import { URI } from 'vscode-uri';
import { KINDS } from '../catalog/structure';
import type { Manifest } from '../manifest/manifest';
import type { KubeObject } from '../manifest/objects';
import { POD_SPEC_PATHS } from '../manifest/recognise';
import { UNLISTED, type Placement } from './builds';
import { folderOf } from './kustomization';

const ENVIRONMENT_PARENT = /^(?:overlays?|envs?|environments?|clusters)$/;
const SHARED_FOLDER = /^(?:_?base|common|shared)$/;
const ENVIRONMENT_WORDS = new Map(
  Object.entries({ dev: 'dev', development: 'dev', qa: 'qa', uat: 'uat', stage: 'staging', staging: 'staging', prod: 'prod', production: 'prod' }),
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

/** The decoded path, in one spelling for each file. */
export function locate(uri: string): { path: string; onDisk: boolean } {
  try {
    const { scheme, authority, path } = URI.parse(uri);
    return { path: authority + path.replace(/^\/[A-Z]:/, (drive) => drive.toLowerCase()), onDisk: scheme === 'file' };
  } catch {
    return { path: uri, onDisk: false };
  }
}

/** The server has seen this object: it was exported, not written. */
export function isLive(object: KubeObject): boolean {
  const metadata = object.root.get('metadata');
  return metadata.get('uid').present || metadata.get('resourceVersion').present;
}

/** Whether other objects can mean this one. Another group's kind of the same name is not ours. */
export function isNeighbour({ role, kind, patch }: KubeObject): boolean {
  return !patch && (role === 'storage' || role === 'workload' || (role === 'foreign' && !KINDS.has(kind) && !POD_SPEC_PATHS.has(kind)));
}

const KIND_BITS = new Map([...KINDS.keys()].map((kind, index) => [kind, 1 << index]));

const liveAmong = (objects: readonly KubeObject[]): number => objects.filter((object) => object.role === 'storage' && isLive(object)).length;

function kindsAmong(objects: readonly KubeObject[]): number {
  let kinds = 0;
  for (const { role, kind } of objects) if (role === 'storage') kinds |= KIND_BITS.get(kind) ?? 0;
  return kinds;
}

/** A file, and what decides which other files its objects can mean. */
export class IndexedFile {
  readonly folder: string;
  placement: Placement = UNLISTED;
  isPatch = false;
  /** The workspace folder that holds it. */
  root = '';
  environment: string;
  /** One bit for each storage kind in it. */
  kinds = 0;
  /** How many of its objects are in the indexes: all, except while it is loaded in steps. */
  indexed = 0;
  private liveObjects = 0;
  private writtenNamespaces: Set<string | undefined> | undefined;

  constructor(
    readonly uri: string,
    readonly path: string,
    /** Other schemes hold copies and previews, which are nobody's neighbours. */
    readonly onDisk: boolean,
    readonly manifest: Manifest,
  ) {
    this.folder = folderOf(path);
    this.environment = environmentOf(path);
  }

  get isDump(): boolean {
    return this.liveObjects > 0;
  }

  /** `roots` are paths that end in a slash, the longest first. */
  findRoot(roots: readonly string[]): void {
    const root = roots.find((candidate) => this.path.startsWith(candidate)) ?? '';
    if (root !== this.root) this.environment = environmentOf(this.path.slice(root.length));
    this.root = root;
  }

  /** Takes note of an edit. True if it changed which files this one pairs with. */
  count(removed: readonly KubeObject[], added: readonly KubeObject[]): boolean {
    const [wasDump, hadKinds] = [this.isDump, this.kinds];
    this.liveObjects += liveAmong(added) - liveAmong(removed);
    this.kinds = kindsAmong(this.manifest.objects);
    this.writtenNamespaces = undefined;
    return wasDump !== this.isDump || hadKinds !== this.kinds;
  }

  /** `count` for a file that comes with its objects. */
  *countInSteps(): Generator<void> {
    for (const object of this.manifest.objects) {
      this.liveObjects += liveAmong([object]);
      this.kinds |= kindsAmong([object]);
      yield;
    }
  }

  /** Where an object of this file ends up. Empty if that is left to whoever applies it. */
  namespaceOf(object: KubeObject): string {
    return object.kindSpec?.namespaced === false ? '' : (this.placement.namespace ?? object.namespace ?? '');
  }

  /** What becomes of a namespace as this file writes it. */
  finalNamespace(written: string | undefined): string {
    const imposed = this.placement.namespace;
    if (imposed === undefined || !written) return imposed ?? written ?? '';
    this.writtenNamespaces ??= new Set(this.manifest.objects.map((object) => object.namespace));
    return this.writtenNamespaces.has(written) ? imposed : written;
  }
}
