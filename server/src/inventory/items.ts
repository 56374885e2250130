// Every claim, volume and class, as it is applied.
import { bindingOf } from '../cluster/binding/binder';
import { declarationOf, STAND_IN_KIND } from '../derive/declarations/declaration';
import { classField, sizeField } from '../model/binding-spec';
import type { KubeObject } from '../model/objects';
import { CLAIM, CLAIMS_BY_VOLUME, VOLUME, WORKLOADS_BY_CLAIM } from '../workspace/keys';
import type { ObjectLookup } from '../workspace/object-lookup';
import type { Workspace } from '../workspace/workspace';
import { addTo } from '../text/lists';
import { objectsOfFiles } from '../workspace/selection';

/** Null is unknown, or does not apply to the kind. */
export interface InventoryItem {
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
  readonly build: string | undefined;
}

const CLASS = 'StorageClass';
const KINDS = [CLAIM, VOLUME, CLASS];

/** A StatefulSet with more replicas gets one item without a name. */
const MAX_REPLICAS = 1000;

function userName(workload: KubeObject): string {
  const { kind, name, declaredBy } = workload;
  return declaredBy && (kind === STAND_IN_KIND || !name)
    ? declaredBy.label.replace(' ', '/')
    : `${kind}/${name ?? '?'}`;
}

/** The claims that a StatefulSet makes of a template. The first counts even with no replicas, as it outlives its pod. */
function claimNames(template: KubeObject, set: KubeObject): (string | null)[] {
  const replicas = set.root.at('spec.replicas').integer ?? 1;
  const start = set.root.at('spec.ordinals.start').integer ?? 0;
  if (replicas > MAX_REPLICAS) return [null];
  return Array.from({ length: Math.max(1, replicas) }, (_, index) =>
    template.name && set.name ? `${template.name}-${set.name}-${start + index}` : null,
  );
}

function classOf(object: KubeObject, lookup: ObjectLookup): string | null {
  const written = classField(object);
  if (object.kind === CLASS) return null;
  if (!written.absent) return written.string ?? null;
  return object.kind === VOLUME ? '' : (bindingOf(object, lookup).storageClass?.name ?? null);
}

const claimName = ({ namespace, name }: Pick<InventoryItem, 'namespace' | 'name'>): string =>
  `${namespace ? `${namespace}/` : ''}${name ?? '?'}`;

function usersOf(object: KubeObject, name: string | null, lookup: ObjectLookup): string[] {
  if (object.kind === CLASS) return [];
  if (object.kind === VOLUME) {
    const reserved = object.root.at('spec.claimRef');
    const claims = lookup
      .findNearest(CLAIMS_BY_VOLUME, name ?? '')
      .map((claim) => [lookup.namespaceOf(claim), claim.name]);
    const users = reserved.get('name').string
      ? [[reserved.get('namespace').string, reserved.get('name').string]]
      : claims;
    return users.map(([namespace = null, claim = null]) => claimName({ namespace, name: claim }));
  }
  const mounting = name ? lookup.findNearestIn(WORKLOADS_BY_CLAIM, lookup.namespaceOf(object), name) : [];
  const users = [...(object.owner ? [object.owner] : []), ...mounting].map(userName);
  const declarer = declarationOf(object)?.label.replace(' ', '/');
  return users.length === 0 && declarer ? [declarer] : [...new Set(users)].sort();
}

function itemsOf(object: KubeObject, workspace: Workspace): InventoryItem[] {
  const { kind, root, owner } = object;
  const lookup = workspace.lookupFrom(object);
  const isOfSet = owner !== undefined && root.parent?.key === 'volumeClaimTemplates';
  const names = isOfSet ? claimNames(object, owner) : [(!owner && object.name) || null];
  const modes = root.at('spec.accessModes');
  const where = workspace.locate(object, root.keySpan);
  return names.map((name) => ({
    kind,
    namespace: lookup.namespaceOf(object) || null,
    name,
    size: (kind === CLASS ? undefined : sizeField(object).quantityText) ?? null,
    storageClass: classOf(object, lookup),
    accessModes: modes.strings.length > 0 && modes.strings.length === modes.items.length ? modes.strings : null,
    usedBy: usersOf(object, name, lookup),
    uri: where?.uri ?? object.chunk.uri,
    line: (where?.range.start.line ?? 0) + 1,
    build: object.build?.label,
  }));
}

/** A claim that is written out for a StatefulSet is the one that its template would make. */
function withoutRepeats(items: readonly InventoryItem[], ofTemplates: ReadonlySet<InventoryItem>): InventoryItem[] {
  const keyOf = (item: InventoryItem): string => `${item.build} ${item.kind} ${claimName(item)}`;
  const fromTemplates = new Map([...ofTemplates].filter(({ name }) => name).map((item) => [keyOf(item), item]));
  const written = new Set(items.filter((item) => item.name && !ofTemplates.has(item)).map(keyOf));
  return items.flatMap((item) => {
    if (ofTemplates.has(item)) return written.has(keyOf(item)) ? [] : item;
    return { ...item, usedBy: [...new Set([...(fromTemplates.get(keyOf(item))?.usedBy ?? []), ...item.usedBy])] };
  });
}

const { compare } = new Intl.Collator('en', { numeric: true });

/** What the files at `uris` declare: claims, then volumes, then classes, each by namespace and name. */
export function listStorage(workspace: Workspace, uris: readonly string[]): InventoryItem[] {
  const ofTemplates = new Set<InventoryItem>();
  const all = objectsOfFiles(workspace, uris)
    .filter(({ kind, kindSpec, patch, chunk }) => kindSpec && KINDS.includes(kind) && !patch && !chunk.broken)
    .flatMap((object) => {
      const own = itemsOf(object, workspace);
      if (object.owner) for (const item of own) ofTemplates.add(item);
      return own;
    });
  const items = withoutRepeats(all, ofTemplates).sort(
    (one, other) =>
      KINDS.indexOf(one.kind) - KINDS.indexOf(other.kind) ||
      compare(one.namespace ?? '', other.namespace ?? '') ||
      compare(one.name ?? '', other.name ?? '') ||
      compare(one.build ?? one.uri, other.build ?? other.uri),
  );
  const claimsByClass = new Map<string | null, string[]>();
  for (const claim of items.filter(({ kind, storageClass }) => kind === CLAIM && storageClass))
    addTo(claimsByClass, claim.storageClass, claimName(claim));
  return items.map((item) => (item.kind === CLASS ? { ...item, usedBy: claimsByClass.get(item.name) ?? [] } : item));
}
