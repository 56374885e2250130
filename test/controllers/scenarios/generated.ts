// Seeded trees of Flux and Argo CD, each with one commit of one or two edits.
import { seededRandom } from '../../support/random';
import {
  applicationSet,
  claim,
  configMap,
  helmRelease,
  helmRepository,
  KEPT_BY_FLUX,
  KEPT_BY_HELM,
  named,
  namespace,
  SHOP,
  statefulSet,
  syncOptions,
} from './objects';
import { annotate, pathOf, rename, ROOT, scenario, setPath, Tree } from './tree';

const CLAIM = 'PersistentVolumeClaim';
const FLUX_RELEASES = ['Flux 2.7', 'Flux 2.9'];
const LAYOUTS = ['plain', 'listed', 'overlay'];
// Each tool meets the other tools' marks too, which must count for nothing.
const MARKS = [
  KEPT_BY_FLUX,
  KEPT_BY_HELM,
  ...['Prune=false', 'Delete=false', 'Prune=false,Delete=false'].map(syncOptions),
];
const FLUX_SETTINGS = [
  { prune: false },
  { deletionPolicy: 'Orphan' },
  { prune: false, deletionPolicy: 'Delete' },
  { force: true },
];
const RETENTION = [
  undefined,
  { whenDeleted: 'Delete' },
  { whenScaled: 'Delete' },
  { whenDeleted: 'Delete', whenScaled: 'Delete' },
];

function diceOf(seed) {
  const random = seededRandom(seed);
  // The first numbers of neighbouring seeds are alike.
  random();
  random();
  return { chance: (odds) => random() < odds, pick: (items) => items[Math.floor(random() * items.length)] };
}

function contentsOf(app, tool, { chance, pick }) {
  const annotations = () => (chance(0.4) ? pick(MARKS) : undefined);
  const objects = [claim(`${app}-files`, { annotations: annotations() })];
  if (chance(0.35)) objects.push(statefulSet(`${app}-db`, { persistentVolumeClaimRetentionPolicy: pick(RETENTION) }));
  if (chance(0.3)) {
    for (const { metadata } of objects) metadata.namespace = named(app);
    objects.push(namespace(named(app)));
    annotate(objects.at(-1), annotations());
  }
  if (tool === 'flux' && chance(0.25))
    objects.push(helmRelease(`${app}-board`, { annotations: chance(0.4) ? KEPT_BY_HELM : undefined }));
  return objects;
}

const ownersOf = (tree) => tree.all('Kustomization', 'Application').filter((owner) => pathOf(owner) !== ROOT);

function generatedTree(tool, dice) {
  const { chance, pick } = dice;
  const tree = new Tree(tool);
  const parents = [ROOT, ...['groups/front', 'groups/back'].filter(() => chance(0.4))];
  for (const parent of parents.slice(1)) tree.deploy(ROOT, parent);
  const apps = chance(0.3) ? ['wiki', 'mail', 'chat'] : ['wiki', 'mail'];
  const hasSet = tool === 'argo' && chance(0.3);
  if (hasSet) tree.add(pick(parents), applicationSet('apps', apps, { preserveResourcesOnDeletion: chance(0.4) }));
  for (const app of apps) {
    if (!hasSet) tree.deploy(pick(parents), `apps/${app}`);
    tree.add(`apps/${app}`, ...contentsOf(app, tool, dice));
    tree.folders[`apps/${app}`].layout = pick(LAYOUTS);
  }
  if (tree.all('HelmRelease').length > 0) tree.add(ROOT, helmRepository('grafana'));
  for (const owner of ownersOf(tree).filter(() => chance(0.35))) {
    if (tool === 'flux') Object.assign(owner.spec, pick(FLUX_SETTINGS));
    else delete owner.metadata.finalizers;
  }
  return tree;
}

const ofKind =
  (...kinds) =>
  (tree) =>
    tree.all(...kinds);
const appFolders = (tree) => Object.keys(tree.folders).filter((path) => path.startsWith('apps/'));
const appOwners = (tree) => ownersOf(tree).filter((owner) => pathOf(owner).startsWith('apps/'));
const appNamespaces = (tree) => tree.all('Namespace').filter((object) => tree.folderOf(object) !== ROOT);
const parentFolders = (tree) => Object.keys(tree.folders).filter((path) => !path.startsWith('apps/'));
const remove = (object, tree) => tree.remove(object);
const renameIt = (object) => rename(object, `new-${object.metadata.name.split('-run')[0]}`);
const resize = (size) => (object) => (object.spec.resources.requests.storage = size);
const moveAmong = (folders) => (object, tree, dice) =>
  tree.move(object, dice.pick(folders(tree).filter((path) => path !== tree.folderOf(object))));

function moveFolder(owner, tree) {
  const path = pathOf(owner);
  tree.folders[`${path}-moved`] = tree.folders[path];
  delete tree.folders[path];
  setPath(owner, `${path}-moved`);
}

function leaveFolder(owner, tree) {
  const path = pathOf(owner);
  moveFolder(owner, tree);
  tree.add(path);
}

function markAndRemoveOwner(owner, tree, { pick }) {
  for (const object of tree.folders[pathOf(owner)].objects) annotate(object, pick(MARKS));
  tree.remove(owner);
}

/**
 * Each edit has a name, what it can be made to, and how. In those marked `race`, two controllers may act in either order.
 * None takes a safeguard away: that is reported on purpose, though it loses nothing yet.
 */
const EDITS = [
  ['remove a claim', ofKind(CLAIM), remove],
  ['rename a claim', ofKind(CLAIM), renameIt],
  ['grow a claim', ofKind(CLAIM), resize('9Gi')],
  ['shrink a claim', ofKind(CLAIM), resize('1Gi')],
  ['change a class', ofKind(CLAIM), ({ spec }) => (spec.storageClassName = named('slow'))],
  ['label a claim', ofKind(CLAIM), ({ metadata }) => (metadata.labels = { team: 'shop' })],
  ['move a claim', ofKind(CLAIM), moveAmong(appFolders), 'race'],
  ['add a claim', appFolders, (path, tree) => tree.add(path, claim('added'))],
  ['add a ConfigMap', appFolders, (path, tree) => tree.add(path, configMap('added', SHOP))],
  [
    'change a layout',
    appFolders,
    (path, tree, { pick }) =>
      (tree.folders[path].layout = pick(LAYOUTS.filter((layout) => layout !== tree.folders[path].layout))),
  ],
  [
    'add editor settings',
    () => ['.vscode/settings.json'],
    (path, tree) => (tree.otherFiles[path] = '{\n  // Ours.\n}\n'),
  ],
  ['remove a StatefulSet', ofKind('StatefulSet'), remove],
  ['scale a StatefulSet down', ofKind('StatefulSet'), ({ spec }) => (spec.replicas = 1)],
  ['scale a StatefulSet up', ofKind('StatefulSet'), ({ spec }) => (spec.replicas = 3)],
  ['remove a Namespace', appNamespaces, remove],
  ['move a Namespace', appNamespaces, moveAmong(appFolders), 'race'],
  ['remove an owner', ownersOf, remove],
  ['rename an owner', ownersOf, renameIt, 'race'],
  ['mark all and remove the owner', appOwners, markAndRemoveOwner, 'race'],
  [
    'move an owner',
    (tree) => (parentFolders(tree).length > 1 ? appOwners(tree) : []),
    moveAmong(parentFolders),
    'race',
  ],
  ['move a folder', appOwners, moveFolder],
  ['leave a folder', appOwners, leaveFolder, 'race'],
  ['remove a HelmRelease', ofKind('HelmRelease'), remove],
  ['name a release', ofKind('HelmRelease'), ({ spec }) => (spec.releaseName = 'board')],
  ['grow a release', ofKind('HelmRelease'), ({ spec }) => (spec.values.persistence.size = '9Gi')],
  ['remove an element', ofKind('ApplicationSet'), ({ spec }) => spec.generators[0].list.elements.pop()],
  ['remove an ApplicationSet', ofKind('ApplicationSet'), remove],
  ['rename an ApplicationSet', ofKind('ApplicationSet'), renameIt, 'race'],
].map(([name, targetsIn, make, race]) => ({ name, targetsIn, make, isRace: race !== undefined }));

function generatedScenario(seed) {
  const dice = diceOf(seed);
  // A run of Argo CD costs about three of Flux, so it gets fewer.
  const tool = seed % 2 === 1 && seed < 50 ? 'argo' : 'flux';
  const tree = generatedTree(tool, dice);
  const made = [];
  const commit = () => {
    do {
      const edit = dice.pick(EDITS.filter((one) => !made.includes(one) && one.targetsIn(tree).length > 0));
      edit.make(dice.pick(edit.targetsIn(tree)), tree, dice);
      made.push(edit);
    } while (made.length < 2 && dice.chance(0.35));
  };
  const unnamed = scenario('', tree, [commit]);
  const name = `${tool} ${seed}: ${made.map((edit) => edit.name).join(', ')}`;
  // The table is run under both releases of Flux. These take turns.
  const onlyOn = tool === 'flux' ? FLUX_RELEASES[Math.floor(seed / 2) % 2] : undefined;
  return { ...unnamed, name, onlyOn, isRace: made.some(({ isRace }) => isRace) };
}

/** The seeds are fixed, because the verdicts are recorded. */
export const generatedScenarios = () => Array.from({ length: 150 }, (_, index) => generatedScenario(index + 1));
