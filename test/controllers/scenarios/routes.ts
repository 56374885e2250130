// Edits that Kubestow stops, each with the route that it must give.
import {
  applicationSet,
  chartApplication,
  claim,
  deployment,
  helmRelease,
  helmRepository,
  named,
  namespace,
  SHOP,
  statefulSet,
} from './objects';
import { rename, ROOT, Tree } from './tree';

const STORE = 'apps/store';
const KEEP = 'Keep the data';
const RENAME = 'Rename a claim and keep its volume';
const OTHER_CLASS = 'Move a claim to another class';
const OTHER_NAMESPACE = named('own');

const notes = (tree) => tree.all('PersistentVolumeClaim')[0];
const ledger = (tree) => tree.all('StatefulSet')[0];
const template = (tree) => ledger(tree).spec.volumeClaimTemplates[0];
const resize = (object, size) => (object.spec.resources.requests.storage = size);

const nested = (tool, ...objects) =>
  new Tree(tool).deploy(ROOT, 'groups/front').deploy('groups/front', STORE, ...objects);
const withClaim = (tool) => nested(tool, claim('notes'), deployment('wiki', 'notes'));
const withSet = (tool) =>
  nested(
    tool,
    statefulSet('ledger', {
      replicas: 3,
      persistentVolumeClaimRetentionPolicy: { whenDeleted: 'Delete', whenScaled: 'Delete' },
    }),
  );
const inOwnNamespace = (tool) =>
  nested(tool, namespace(OTHER_NAMESPACE), claim('notes', { namespace: OTHER_NAMESPACE }));

function withVolume(tool) {
  const tree = withClaim(tool);
  const { spec } = notes(tree);
  spec.volumeName = named('disk');
  return tree.add(STORE, {
    apiVersion: 'v1',
    kind: 'PersistentVolume',
    metadata: { name: named('disk') },
    spec: {
      accessModes: spec.accessModes,
      capacity: { storage: '5Gi' },
      storageClassName: spec.storageClassName,
      persistentVolumeReclaimPolicy: 'Delete',
      claimRef: { name: 'notes', namespace: SHOP },
      csi: { driver: 'disk.example.com', volumeHandle: 'a' },
    },
  });
}

function withFixedClass(tool) {
  const tree = withClaim(tool);
  tree.get('StorageClass', 'fast').allowVolumeExpansion = false;
  return tree;
}

function withOwnClass(tool) {
  const tree = withClaim(tool);
  return tree.move(tree.get('StorageClass', 'fast'), STORE);
}

function renameClaim(tree) {
  rename(notes(tree), 'memos');
  tree.get('Deployment', 'wiki').spec.template.spec.volumes[0].persistentVolumeClaim.claimName = 'memos';
}

function renameAndGrow(tree) {
  renameClaim(tree);
  resize(notes(tree), '9Gi');
}

function removeApp(tree) {
  tree.remove(notes(tree)).remove(tree.get('Deployment', 'wiki'));
}

const SAME_CLAIM = { notes: 'notes' };
const RENAMED_CLAIM = { notes: 'memos' };
const replicas = (name) =>
  Object.fromEntries([0, 1, 2].map((index) => [`data-ledger-${index}`, `data-${name}-${index}`]));

/** A name, the route's title, the tree, the edit, and for each old claim the one that must end up with its data. */
const FOR_BOTH_TOOLS = [
  ['a claim is removed', KEEP, withClaim, removeApp, SAME_CLAIM],
  ['a claim whose volume is in git is removed', KEEP, withVolume, removeApp, SAME_CLAIM],
  ['the parent is renamed', KEEP, withClaim, (tree) => rename(tree.owner('front'), 'facade'), SAME_CLAIM],
  ['a Namespace is removed', KEEP, inOwnNamespace, (tree) => tree.remove(tree.get('Namespace', 'own')), SAME_CLAIM],
  ['a StatefulSet is removed', KEEP, withSet, (tree) => tree.remove(ledger(tree)), replicas('ledger')],
  ['a StatefulSet is scaled down', KEEP, withSet, (tree) => (ledger(tree).spec.replicas = 1), replicas('ledger')],
  ['a claim is renamed', RENAME, withClaim, renameClaim, RENAMED_CLAIM],
  ['a claim whose volume is in git is renamed', RENAME, withVolume, renameClaim, RENAMED_CLAIM],
  ['a claim is renamed and grown', RENAME, withClaim, renameAndGrow, RENAMED_CLAIM],
  [
    'a claim that cannot grow is renamed and grown',
    'Move a claim to a larger volume',
    withFixedClass,
    renameAndGrow,
    RENAMED_CLAIM,
  ],
  ['a StatefulSet is renamed', RENAME, withSet, (tree) => rename(ledger(tree), 'journal'), replicas('journal')],
  [
    'a claim gets other access modes',
    'Recreate a claim and keep its volume',
    withClaim,
    (tree) => (notes(tree).spec.accessModes = ['ReadWriteOncePod']),
    SAME_CLAIM,
  ],
  [
    'a claim gets another class',
    OTHER_CLASS,
    withClaim,
    (tree) => (notes(tree).spec.storageClassName = named('slow')),
    SAME_CLAIM,
  ],
  ['a claim shrinks', 'Move a claim to a smaller volume', withClaim, (tree) => resize(notes(tree), '1Gi'), SAME_CLAIM],
  [
    'a claim of a fixed class grows',
    'Allow the class to expand volumes',
    withFixedClass,
    (tree) => resize(notes(tree), '9Gi'),
    SAME_CLAIM,
  ],
  [
    'a claim template grows',
    "Grow a StatefulSet's claims",
    withSet,
    (tree) => resize(template(tree), '9Gi'),
    replicas('ledger'),
  ],
  [
    'a claim template gets another class',
    OTHER_CLASS,
    withSet,
    (tree) => (template(tree).spec.storageClassName = named('slow')),
    replicas('ledger'),
  ],
  [
    'a claim template gets a label',
    'Replace a StatefulSet and keep its claims',
    withSet,
    (tree) => (template(tree).metadata.labels = { team: 'shop' }),
    replicas('ledger'),
  ],
  [
    'a volume gets another source',
    'Replace a volume and keep its disk',
    withVolume,
    (tree) => (tree.get('PersistentVolume', 'disk').spec.csi.fsType = 'xfs'),
    SAME_CLAIM,
  ],
  [
    'a class gets parameters',
    'Replace a class',
    withOwnClass,
    (tree) => (tree.get('StorageClass', 'fast').parameters = { type: 'ssd' }),
    SAME_CLAIM,
  ],
];

export const chartValuesIn = (tree) =>
  tree.tool === 'flux'
    ? tree.get('HelmRelease', 'notes').spec.values
    : tree.owner('notes').spec.source.helm.valuesObject;

function withChart(tool) {
  const tree =
    tool === 'flux'
      ? nested(tool, helmRepository('grafana'), helmRelease('notes'))
      : new Tree(tool).add(ROOT, chartApplication('notes'));
  chartValuesIn(tree).replicas = 1;
  return tree;
}

const FOR_CHARTS = [
  [
    "a chart's claim is turned off",
    KEEP,
    withChart,
    (tree) => (chartValuesIn(tree).persistence.enabled = false),
    SAME_CLAIM,
  ],
  [
    "a chart's claim is renamed",
    RENAME,
    withChart,
    (tree) => (chartValuesIn(tree).fullnameOverride = 'memos'),
    RENAMED_CLAIM,
  ],
  [
    "a chart's claim gets another class",
    OTHER_CLASS,
    withChart,
    (tree) => (chartValuesIn(tree).persistence.storageClassName = named('slow')),
    SAME_CLAIM,
  ],
];

const inApplicationSet = (tool) =>
  new Tree(tool).add(ROOT, applicationSet('apps', ['store'])).add(STORE, claim('notes'), deployment('wiki', 'notes'));

const casesFor = (tool, rows) =>
  rows.map(([name, title, treeFor, edit, heirs]) => ({ name, tool, title, newTree: () => treeFor(tool), edit, heirs }));

export const ROUTE_CASES = [
  ...['flux', 'argo'].flatMap((tool) => casesFor(tool, [...FOR_BOTH_TOOLS, ...FOR_CHARTS])),
  ...casesFor('argo', [
    ["a generated Application's claim is renamed", RENAME, inApplicationSet, renameClaim, RENAMED_CLAIM],
  ]),
];
