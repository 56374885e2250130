// Edits that were chosen by hand, each with what the controllers do to the claim.
import { stringify } from 'yaml';
import {
  applicationSet,
  chartApplication,
  claim,
  configMap,
  FLUX,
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
import { annotate, rename, ROOT, scenario, setPath, Tree } from './tree';

const LOST = { expected: 'lost' };
const KEPT = { expected: 'kept' };
/** The order in which the controllers act decides, so it is run again until the claim is lost. */
const RACE = { expected: 'lost', isRace: true };
/** The claim is kept, and the controller reports that it cannot apply the commit. */
const FAILS = { expected: 'fails' };

const STORE = 'apps/store';
const notes = (tree) => tree.get('PersistentVolumeClaim', 'notes');

/** The root applies the parents `front` and `back`. `front` applies `store`, which holds `objects`, and `other`. */
function nested(tool, ...objects) {
  return new Tree(tool)
    .deploy(ROOT, 'groups/front')
    .deploy(ROOT, 'groups/back')
    .deploy('groups/front', STORE, ...objects)
    .deploy('groups/front', 'apps/other');
}

const withClaim = (tool, annotations) => nested(tool, claim('notes', { annotations }));

function prepared(tree, prepare) {
  prepare(tree);
  return tree;
}

const inOneCommit =
  (...edits) =>
  (tree) =>
    edits.forEach((edit) => edit(tree));
const setOnStore = (spec) => (tree) => Object.assign(tree.owner('store').spec, spec);
const markClaim = (annotations) => (tree) => annotate(notes(tree), annotations);
const removeClaim = (tree) => tree.remove(notes(tree));
const removeStore = (tree) => tree.remove(tree.owner('store'));
const renameStore = (tree) => rename(tree.owner('store'), 'depot');
const renameParent = (tree) => rename(tree.owner('front'), 'facade');
const changeClass = (tree) => (notes(tree).spec.storageClassName = named('slow'));
const resize = (size) => (tree) => (notes(tree).spec.resources.requests.storage = size);
const addConfigMap = (tree) => tree.add(STORE, configMap('more', SHOP));
const writeInOneDocument =
  (...objects) =>
  (tree) =>
    (tree.otherFiles[`${STORE}/joined.yaml`] = objects.map((object) => stringify(object)).join(''));
const removeOwnNamespace = (tree) => tree.remove(tree.get('Namespace', 'own'));

function changePath(tree) {
  tree.move(notes(tree), 'apps/depot');
  setPath(tree.owner('store'), 'apps/depot');
}

function moveFolder(tree) {
  changePath(tree);
  delete tree.folders[STORE];
}

const inOwnNamespace = (tool, annotations) =>
  nested(tool, namespace(named('own')), claim('notes', { namespace: named('own'), annotations }));

function fluxRows() {
  const plain = () => withClaim('flux');
  const withSettings = (spec) => prepared(plain(), setOnStore(spec));
  const forced = () => prepared(withClaim('flux', KEPT_BY_FLUX), setOnStore({ force: true }));
  const pruneOff = setOnStore({ prune: false });
  const withSet = (policy) => nested('flux', statefulSet('ledger', { persistentVolumeClaimRetentionPolicy: policy }));
  const editSet = (edit) => (tree) => edit(tree.get('StatefulSet', 'ledger').spec);
  const growTemplate = editSet((spec) => (spec.volumeClaimTemplates[0].spec.resources.requests.storage = '9Gi'));
  return [
    ['the claim is removed', LOST, plain(), removeClaim],
    ['its Kustomization is removed', LOST, plain(), removeStore],
    ['its Kustomization is renamed', LOST, plain(), renameStore],
    ['the parent is removed', LOST, plain(), (tree) => tree.remove(tree.owner('front'))],
    ['the parent is renamed', RACE, plain(), renameParent],
    ['the child moves to another parent', RACE, plain(), (tree) => tree.move(tree.owner('store'), 'groups/back')],
    ['the path changes, and the old folder still builds', RACE, plain(), changePath],
    ['the path changes, and the old folder goes', KEPT, plain(), moveFolder],
    ['the claim moves to another Kustomization', RACE, plain(), (tree) => tree.move(notes(tree), 'apps/other')],
    [
      'its Namespace moves to another Kustomization',
      RACE,
      inOwnNamespace('flux'),
      (tree) => tree.move(tree.get('Namespace', 'own'), 'apps/other'),
    ],
    ['prune: false comes with the removal', RACE, plain(), inOneCommit(pruneOff, removeClaim)],
    ['prune: false comes with the rename', LOST, plain(), inOneCommit(pruneOff, renameStore)],
    ['prune: false comes first', KEPT, plain(), pruneOff, removeClaim],
    ['a Kustomization with prune: false is removed', KEPT, withSettings({ prune: false }), removeStore],
    ['a Kustomization with Orphan is removed', KEPT, withSettings({ deletionPolicy: 'Orphan' }), removeStore],
    ['a suspended Kustomization is removed', KEPT, plain(), setOnStore({ suspend: true }), removeStore],
    ['a claim with prune: disabled is removed', KEPT, withClaim('flux', KEPT_BY_FLUX), removeClaim],
    [
      'a claim with reconcile: disabled is removed',
      { ...LOST, keptBy: 'Flux 2.7' },
      plain(),
      markClaim({ [`${FLUX}/reconcile`]: 'disabled' }),
      removeClaim,
    ],
    [
      'a claim with ssa: Ignore is removed',
      { ...LOST, keptBy: 'Flux 2.7' },
      plain(),
      markClaim({ [`${FLUX}/ssa`]: 'Ignore' }),
      removeClaim,
    ],
    [
      'the Namespace is pruned, despite prune: disabled',
      LOST,
      inOwnNamespace('flux', KEPT_BY_FLUX),
      removeOwnNamespace,
    ],
    ['another class', FAILS, plain(), changeClass],
    ['another class is forced', LOST, forced(), changeClass],
    ['a smaller size is forced', LOST, forced(), resize('1Gi')],
    ['an invalid label is forced', LOST, forced(), (tree) => (notes(tree).metadata.labels = { team: 'not valid' })],
    ['a larger size is forced', KEPT, forced(), resize('9Gi')],
    [
      'a claim template is forced under whenDeleted: Delete',
      LOST,
      prepared(withSet({ whenDeleted: 'Delete' }), setOnStore({ force: true })),
      growTemplate,
    ],
    [
      'a claim template is forced under whenDeleted: Retain',
      KEPT,
      prepared(withSet({ whenDeleted: 'Retain' }), setOnStore({ force: true })),
      growTemplate,
    ],
    [
      'replicas is dropped under whenScaled: Delete',
      LOST,
      withSet({ whenScaled: 'Delete' }),
      editSet((spec) => delete spec.replicas),
    ],
    [
      'the ordinals shift under whenScaled: Delete',
      LOST,
      withSet({ whenScaled: 'Delete' }),
      editSet((spec) => (spec.ordinals = { start: 2 })),
    ],
  ];
}

function helmReleaseRows() {
  const released = (options) =>
    nested('flux', helmRepository('grafana'), helmRepository('bitnami'), helmRelease('notes', options));
  const upgrading = (upgrade) => released({ upgrade: { disableWait: true, ...upgrade } });
  const editRelease = (edit) => (tree) => edit(tree.get('HelmRelease', 'notes').spec);
  const set = (spec) => editRelease((own) => Object.assign(own, spec));
  const otherStorage = set({ storageNamespace: named('flux') });
  const otherClass = editRelease(({ values }) => (values.persistence.storageClassName = named('slow')));
  const otherChart = editRelease(({ chart, values }) => {
    Object.assign(chart.spec, { chart: 'wordpress', sourceRef: { kind: 'HelmRepository', name: 'bitnami' } });
    values.persistence = { enabled: true, size: '5Gi', storageClass: named('fast') };
    values.mariadb = { enabled: false };
  });
  const inPlace = upgrading({ chartNameChangeStrategy: 'InPlaceUpdate' });
  return [
    ['another storageNamespace', LOST, released(), otherStorage],
    ['another targetNamespace', LOST, released(), set({ targetNamespace: SHOP })],
    ['another releaseName', LOST, released(), set({ releaseName: 'memos' })],
    ['another chart', LOST, released(), otherChart],
    ['another storageNamespace under keep', KEPT, released({ annotations: KEPT_BY_HELM }), otherStorage],
    ['another chart under InPlaceUpdate', { ...KEPT, onlyOn: 'Flux 2.9' }, inPlace, otherChart],
    ['a refused upgrade with force', FAILS, upgrading({ force: true }), otherClass],
    [
      'a refused upgrade with strategy: uninstall',
      LOST,
      upgrading({ remediation: { retries: 1, strategy: 'uninstall' } }),
      otherClass,
    ],
  ];
}

function applicationRows() {
  const plain = () => withClaim('argo');
  const marked = (options) => withClaim('argo', syncOptions(options));
  const setOptions = (option) => (tree) => (tree.owner('store').spec.syncPolicy.syncOptions = [option]);
  const chart = () => new Tree('argo').add(ROOT, chartApplication('store', KEPT_BY_HELM));
  const persistenceOff = (tree) => (tree.owner('store').spec.source.helm.valuesObject.persistence.enabled = false);
  const label = (tree) => (notes(tree).metadata.labels = { team: 'shop' });
  return [
    ['the claim is removed', LOST, plain(), removeClaim],
    ['the Namespace is pruned', LOST, inOwnNamespace('argo'), removeOwnNamespace],
    ["a chart's claim with keep is pruned", LOST, chart(), persistenceOff],
    ["the Application of a chart's claim with keep is removed", KEPT, chart(), removeStore],
    ['a claim with Prune=false is pruned', KEPT, marked('Prune=false'), removeClaim],
    ['the Application of a claim with Prune=false is removed', LOST, marked('Prune=false'), removeStore],
    ['a claim with Delete=false is pruned', LOST, marked('Delete=false'), removeClaim],
    ['the Application of a claim with Delete=false is removed', KEPT, marked('Delete=false'), removeStore],
    ['Prune=false on the whole Application', LOST, prepared(plain(), setOptions('Prune=false')), removeClaim],
    ['Delete=false on the whole Application', LOST, prepared(plain(), setOptions('Delete=false')), removeStore],
    ['Force=true,Replace=true, and a sync for another object', LOST, marked('Force=true,Replace=true'), addConfigMap],
    [
      'a hook, and a sync for another object',
      LOST,
      withClaim('argo', { 'argocd.argoproj.io/hook': 'Sync' }),
      addConfigMap,
    ],
    ['the hook Skip is added', KEPT, plain(), markClaim({ 'argocd.argoproj.io/hook': 'Skip' })],
    [
      'another object follows the claim without ---',
      LOST,
      prepared(nested('argo'), writeInOneDocument(claim('notes'))),
      writeInOneDocument(claim('notes'), configMap('more', SHOP)),
    ],
    ['Replace=true on the claim', FAILS, marked('Replace=true'), label],
    ['Replace=true on the Application', FAILS, prepared(plain(), setOptions('Replace=true')), label],
    ['the Application is renamed', RACE, plain(), renameStore],
    ['the parent is renamed', RACE, plain(), renameParent],
    ['the path changes, and the old folder still builds', RACE, plain(), changePath],
  ];
}

function applicationSetRows() {
  const sets = (syncPolicy) =>
    new Tree('argo')
      .add(ROOT, applicationSet('first', ['store', 'other'], syncPolicy), applicationSet('second', ['third']))
      .add(STORE, claim('notes'))
      .add('apps/other')
      .add('apps/third');
  const first = (tree) => tree.get('ApplicationSet', 'first');
  const elements = (set) => set.spec.generators[0].list.elements;
  const renameSet = (tree) => rename(first(tree), 'renamed');
  const dropStore = (tree) => elements(first(tree)).shift();
  const moveStore = (tree) => elements(tree.get('ApplicationSet', 'second')).push(dropStore(tree));
  const preserving = { preserveResourcesOnDeletion: true };
  const preserve = (tree) => (first(tree).spec.syncPolicy = preserving);
  const neverDeleting = { applicationsSync: 'create-update' };
  return [
    ['an element is removed', LOST, sets(), dropStore],
    ['it is renamed', RACE, sets(), renameSet],
    ['an app moves to another set', RACE, sets(), moveStore],
    ['it is renamed under preserveResourcesOnDeletion', KEPT, sets(preserving), renameSet],
    ['preserveResourcesOnDeletion comes with the rename', RACE, sets(), inOneCommit(preserve, renameSet)],
    ['an element is removed under create-update', KEPT, sets(neverDeleting), dropStore],
    ['it is removed under create-update', KEPT, sets(neverDeleting), (tree) => tree.remove(first(tree))],
  ];
}

export const tableScenarios = () =>
  Object.entries({
    Flux: fluxRows(),
    HelmRelease: helmReleaseRows(),
    Application: applicationRows(),
    ApplicationSet: applicationSetRows(),
  }).flatMap(([subject, rows]) =>
    rows.map(([name, traits, tree, ...edits]) => scenario(`${subject}: ${name}`, tree, edits, traits)),
  );
