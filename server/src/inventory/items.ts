// Every claim, volume and class, as it is applied.
import type { Location } from 'vscode-languageserver-types';
import { ifAppIsRemoved } from '../account/if-removed';
import type { DataFate } from '../account/outcome';
import { backupsOf } from '../cluster/backups';
import { classNameOf, classOf } from '../cluster/binding/claim-class';
import { claimNamesOf } from '../cluster/claim-names';
import { declarationOf, STAND_IN_KIND } from '../derive/declarations/declaration';
import type { Diagnostic } from '../diagnostics/diagnoser';
import { hasDoubt } from '../model/certainty';
import { classField, sizeField } from '../model/binding-spec';
import type { KubeObject } from '../model/objects';
import { urisOf } from '../model/origins';
import { addTo } from '../text/lists';
import type { Work } from '../text/work';
import { CLAIM, CLAIMS_BY_VOLUME, VOLUME, WORKLOADS_BY_CLAIM } from '../workspace/keys';
import type { ObjectLookup } from '../workspace/object-lookup';
import { objectsOfFiles } from '../workspace/selection';
import { clusterOf, isDeployed, type Cluster } from '../workspace/whereabouts';
import type { Workspace } from '../workspace/workspace';

/** How the front end sees the files, and checks one with its configuration. */
export interface InventorySource {
  readonly workspace: Workspace;
  diagnose(uri: string): readonly Diagnostic[];
}

export interface ItemFinding extends Pick<Diagnostic, 'code' | 'severity' | 'message'> {
  readonly location: Location;
}

export interface ItemBackup {
  /** Such as `Velero Schedule daily, if its selector matches`. */
  readonly text: string;
  readonly isCertain: boolean;
  readonly location: Location | undefined;
}

/** Null is unknown, or does not apply to the kind. */
export interface InventoryItem {
  readonly object: KubeObject;
  readonly kind: string;
  readonly namespace: string | null;
  readonly name: string | null;
  readonly size: string | null;
  readonly storageClass: string | null;
  readonly accessModes: readonly string[] | null;
  /** `Kind/name` for a claim's workloads; `namespace/name` for the claims of a volume or class. */
  readonly usedBy: readonly string[];
  readonly uri: string;
  /** From 1. */
  readonly line: number;
  /** The build's label, if it comes out of one. */
  readonly build: string | null;
  readonly cluster: Cluster;
  /** False for what nothing deploys, which no total counts. */
  readonly isDeployed: boolean;
  readonly ifRemoved: { readonly data: DataFate; readonly text: string } | null;
  readonly backups: readonly ItemBackup[] | null;
  /** Its errors and warnings. */
  readonly findings: readonly ItemFinding[];
}

const CLASS = 'StorageClass';
const KINDS = [CLAIM, VOLUME, CLASS];

const UNKNOWN_FATE = { data: 'may-be-lost', text: 'The files do not show what applies or deletes it.' } as const;

function userName(workload: KubeObject): string {
  const { kind, name, declaredBy } = workload;
  return declaredBy && (kind === STAND_IN_KIND || !name)
    ? declaredBy.label.replace(' ', '/')
    : `${kind}/${name ?? '?'}`;
}

function storageClassOf(object: KubeObject, lookup: ObjectLookup): string | undefined {
  if (object.kind === CLAIM) return classNameOf(object, lookup);
  return object.kind === VOLUME ? classField(object).text : undefined;
}

const claimName = ({ namespace, name }: Pick<InventoryItem, 'namespace' | 'name'>): string =>
  `${namespace ? `${namespace}/` : ''}${name ?? '?'}`;

function claimsOfVolume(volume: KubeObject, lookup: ObjectLookup): string[] {
  const reserved = volume.root.at('spec.claimRef');
  const name = reserved.get('name').string;
  if (name) return [claimName({ namespace: reserved.get('namespace').string ?? null, name })];
  return lookup
    .findNearest(CLAIMS_BY_VOLUME, volume.name ?? '')
    .map((claim) => claimName({ namespace: lookup.namespaceOf(claim), name: claim.name ?? null }));
}

function usersOf(object: KubeObject, name: string | undefined, lookup: ObjectLookup): string[] {
  if (object.kind === CLASS) return [];
  if (object.kind === VOLUME) return claimsOfVolume(object, lookup);
  const mounting = name ? lookup.findNearestIn(WORKLOADS_BY_CLAIM, lookup.namespaceOf(object), name) : [];
  const users = [...(object.owner ? [object.owner] : []), ...mounting].map(userName);
  const declarer = declarationOf(object)?.label.replace(' ', '/');
  return users.length === 0 && declarer ? [declarer] : [...new Set(users)].sort();
}

function itemsOf(object: KubeObject, workspace: Workspace, findings: readonly ItemFinding[]): InventoryItem[] {
  const { kind, root } = object;
  const isClaim = kind === CLAIM;
  const lookup = workspace.lookupFrom(object);
  const modes = root.at('spec.accessModes');
  const where = workspace.locate(object, root.keySpan);
  const deployed = isDeployed(object, workspace);
  const backupsFor = (name: string | undefined): ItemBackup[] =>
    backupsOf(object, name, lookup).map(({ label, condition, object: holder, at }) => ({
      text: condition ? `${label}, ${condition}` : label,
      isCertain: condition === undefined,
      location: workspace.locate(holder, at.keySpan),
    }));
  const shared = {
    object,
    kind,
    namespace: lookup.namespaceOf(object) || null,
    size: (kind === CLASS ? undefined : sizeField(object).quantityText) ?? null,
    storageClass: storageClassOf(object, lookup) ?? null,
    accessModes: modes.strings.length > 0 && modes.strings.length === modes.items.length ? modes.strings : null,
    uri: where?.uri ?? object.chunk.uri,
    line: (where?.range.start.line ?? 0) + 1,
    build: object.build?.label ?? null,
    cluster: clusterOf(object, workspace),
    isDeployed: deployed,
    ifRemoved: isClaim && deployed ? (ifAppIsRemoved(workspace, object) ?? UNKNOWN_FATE) : null,
    findings,
  };
  return claimNamesOf(object).map((name) => ({
    ...shared,
    name: name ?? null,
    usedBy: usersOf(object, name, lookup),
    backups: isClaim && deployed ? backupsFor(name) : null,
  }));
}

/** A claim that is written out for a StatefulSet is the one that its template would make. */
function withoutRepeats(items: readonly InventoryItem[]): InventoryItem[] {
  const keyOf = (item: InventoryItem): string =>
    `${item.object.build?.id} ${item.cluster.id} ${item.kind} ${claimName(item)}`;
  const named = items.filter(({ name }) => name);
  const ofTemplates = new Map(named.filter(({ object }) => object.owner).map((item) => [keyOf(item), item]));
  const written = new Set(named.filter(({ object }) => !object.owner).map(keyOf));
  return items.flatMap((item) => {
    if (item.object.owner) return written.has(keyOf(item)) ? [] : item;
    return { ...item, usedBy: [...new Set([...(ofTemplates.get(keyOf(item))?.usedBy ?? []), ...item.usedBy])] };
  });
}

function withUsersOfClasses(items: readonly InventoryItem[], workspace: Workspace): InventoryItem[] {
  const claimsByClass = new Map<KubeObject, string[]>();
  for (const claim of items.filter(({ kind, isDeployed }) => kind === CLAIM && isDeployed)) {
    const found = classOf(claim.object, workspace.lookupFrom(claim.object));
    if (found) addTo(claimsByClass, found, claimName(claim));
  }
  return items.map((item) => (item.kind === CLASS ? { ...item, usedBy: claimsByClass.get(item.object) ?? [] } : item));
}

/** A finding stands in the file that gave the value, which for a built or declared object may be any of several. */
function* findingsByObject(
  source: InventorySource,
  objects: readonly KubeObject[],
): Work<Map<KubeObject, ItemFinding[]>> {
  const byObject = new Map<KubeObject, ItemFinding[]>();
  for (const uri of new Set(objects.flatMap((object) => [...urisOf(object)]))) {
    for (const { code, severity, message, range, objects: subjects } of source.diagnose(uri)) {
      if (severity !== 'error' && severity !== 'warning') continue;
      for (const object of subjects) addTo(byObject, object, { code, severity, message, location: { uri, range } });
    }
    yield;
  }
  return byObject;
}

export const { compare: compareNames } = new Intl.Collator('en', { numeric: true });

/** What the files at `uris` declare: claims, then volumes, then classes, each by namespace and name. */
export function* listStorage(source: InventorySource, uris: readonly string[]): Work<InventoryItem[]> {
  const { workspace } = source;
  const objects = objectsOfFiles(workspace, uris).filter(
    (object) => object.kindSpec && KINDS.includes(object.kind) && !hasDoubt(object, 'patch', 'fragment', 'broken'),
  );
  const findings = yield* findingsByObject(source, objects);
  const all: InventoryItem[] = [];
  for (const object of objects) {
    all.push(...itemsOf(object, workspace, findings.get(object) ?? []));
    yield;
  }
  const items = withoutRepeats(all).sort(
    (one, other) =>
      KINDS.indexOf(one.kind) - KINDS.indexOf(other.kind) ||
      compareNames(one.namespace ?? '', other.namespace ?? '') ||
      compareNames(one.name ?? '', other.name ?? '') ||
      compareNames(one.cluster.label, other.cluster.label) ||
      compareNames(one.build ?? one.uri, other.build ?? other.uri),
  );
  return withUsersOfClasses(items, workspace);
}
