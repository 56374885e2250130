// Inputs whose cost could grow faster than they do. Each takes a count, and gives a folder and the command to run in it.
import { repositoryIn } from '../changes/git';
import { times } from '../support/lists';
import { listOf } from '../support/manifests';
import { documents, kustomization, pvc } from '../support/storage';
import { objectAt, objects } from './objects';
import { writeFiles } from './workspaces';

const SINCE = ['check', '--since', 'HEAD'];
const claim = (index, options?) => pvc(`data-${index}`, options);
const claimFiles = (count, folder = '') => times(count, (index) => [`${folder}${index}.yaml`, claim(index)]);
const namesOf = (count) => times(count, (index) => `${index}.yaml`);

function edited(files, changes, args = SINCE) {
  const root = writeFiles(files);
  repositoryIn(root).write(Object.fromEntries(changes));
  return [root, args];
}

const overlays = (count) => [
  ['base/kustomization.yaml', kustomization({ resources: ['claim.yaml'] })],
  ['base/claim.yaml', claim(0)],
  ...times(count, (index) => [
    `${index}/kustomization.yaml`,
    kustomization({ resources: ['../base'], namespace: `team-${index}` }),
  ]),
];

const elements = (key, count) => ({ list: { elements: times(count, (index) => ({ [key]: `${key}${index}` })) } });

const applicationSet = (rows, columns) => `apiVersion: argoproj.io/v1alpha1
kind: ApplicationSet
metadata:
  name: all
spec:
  generators:
  - matrix: ${JSON.stringify({ generators: [elements('a', rows), elements('b', columns)] })}
  template:
    metadata:
      name: '{{a}}-{{b}}'
    spec:
      source: { repoURL: 'https://example.com/own.git', path: app }
      destination: { server: 'https://kubernetes.default.svc', namespace: '{{a}}-{{b}}' }
`;

const matrix = (rows, columns) => [
  ['set.yaml', applicationSet(rows, columns)],
  ['app/claim.yaml', claim(0)],
];

/** Each level includes the next one twice, under two prefixes. */
const diamond = (depth) => [
  ...times(depth, (level) => [
    [`${level}/kustomization.yaml`, kustomization({ resources: ['a', 'b'] })],
    ...['a', 'b'].map((side) => [
      `${level}/${side}/kustomization.yaml`,
      kustomization({ resources: [`../../${level + 1}`], namePrefix: side }),
    ]),
  ]).flat(),
  [`${depth}/kustomization.yaml`, kustomization({ resources: ['claim.yaml'] })],
  [`${depth}/claim.yaml`, claim(0)],
];

const sizePatch = (index) => ({
  target: { kind: 'PersistentVolumeClaim', name: `data-${index}` },
  patch: '- op: replace\n  path: /spec/resources/requests/storage\n  value: 5Gi\n',
});

const release = (index) => `apiVersion: helm.toolkit.fluxcd.io/v2
kind: HelmRelease
metadata: { name: app-${index}, namespace: apps }
spec:
  chart:
    spec: { chart: ./chart, sourceRef: { kind: GitRepository, name: flux-system } }
  values: { size: ${index + 1}Gi }
`;

const CHART = [
  ['chart/Chart.yaml', 'apiVersion: v2\nname: app\nversion: 1.0.0\n'],
  ['chart/values.yaml', 'size: 1Gi\n'],
  [
    'chart/templates/claim.yaml',
    pvc('NAME', { size: '7Gi' }).replace('NAME', '{{ .Release.Name }}').replace('7Gi', '{{ .Values.size }}'),
  ],
];

const described = (index) => `Name:          data-${index}
Namespace:     default
StorageClass:  fast
Status:        Pending
Volume:
Finalizers:    [kubernetes.io/pvc-protection]
Capacity:
Access Modes:
VolumeMode:    Filesystem
Used By:       <none>
Events:
  Type     Reason              Age  From                         Message
  ----     ------              ---  ----                         -------
  Warning  ProvisioningFailed  5s   persistentvolume-controller  storageclass.storage.k8s.io "fast" not found
`;

function deletion(index) {
  const type = 'kubernetes:core/v1:PersistentVolumeClaim';
  const urn = `urn:pulumi:dev::shop::${type}::data-${index}`;
  const spec = { accessModes: ['ReadWriteOnce'], resources: { requests: { storage: '1Gi' } } };
  const inputs = { apiVersion: 'v1', kind: 'PersistentVolumeClaim', metadata: { name: `data-${index}` }, spec };
  return { op: 'delete', urn, oldState: { urn, type, custom: true, id: `data-${index}`, inputs, outputs: inputs } };
}

const one = (name, text, ...command) => [writeFiles([[name, text]]), [...command, name]];

/** By name: the smaller count, and the input. */
export const SHAPES = {
  files: [
    1000,
    (count) => [writeFiles(times(count, (index) => [`${index % 50}/${index}.yaml`, objectAt(index)])), ['check']],
  ],
  'objects in a dump': [2000, (count) => one('dump.yaml', listOf(objects(count)), 'check')],
  'objects to explain': [300, (count) => one('dump.yaml', listOf(objects(count)), 'explain')],
  'apps to fix': [
    40,
    (count) => [
      writeFiles([
        ['kustomization.yaml', kustomization({ resources: times(count, (index) => `app-${index}`) })],
        ...times(count, (index) => [
          [`app-${index}/kustomization.yaml`, kustomization({ resources: ['claim.yaml'] })],
          [`app-${index}/claim.yaml`, claim(index).replace('ReadWriteOnce', 'readwriteonce')],
        ]).flat(),
      ]),
      ['check', '--fix'],
    ],
  ],
  'deleted files': [
    600,
    (count) =>
      edited(
        [['kept.yaml', pvc('kept')], ...claimFiles(count)],
        namesOf(count).map((name) => [name, undefined]),
      ),
  ],
  'claims dropped from a kustomization': [
    100,
    (count) =>
      edited(
        [['kustomization.yaml', kustomization({ resources: namesOf(count) })], ...claimFiles(count)],
        [['kustomization.yaml', kustomization({ resources: [] })]],
      ),
  ],
  'overlays over an edited base': [
    200,
    (count) => edited(overlays(count), [['base/claim.yaml', claim(0, { size: '1Mi' })]]),
  ],
  'Applications of a matrix, edited': [
    400,
    (count) => edited(matrix(20, count / 20), [['app/claim.yaml', claim(0, { size: '1Mi' })]]),
  ],
  'patches with targets': [
    200,
    (count) => [
      writeFiles([
        ['kustomization.yaml', kustomization({ resources: ['all.yaml'], patches: times(count, sizePatch) })],
        ['all.yaml', documents(times(count, (index) => claim(index)))],
      ]),
      ['check'],
    ],
  ],
  'Helm releases': [
    20,
    (count) => [
      writeFiles([...CHART, ...times(count, (index) => [`releases/${index}.yaml`, release(index)])]),
      ['check'],
    ],
  ],
  'pasted descriptions': [300, (count) => one('paste.txt', times(count, described).join('\n\n'), 'explain')],
  'steps of a Pulumi preview': [
    300,
    (count) =>
      one(
        'preview.json',
        JSON.stringify({ steps: times(count, deletion), changeSummary: { delete: count } }, null, 2),
        'plan',
        '--pulumi',
      ),
  ],
};

/** Each is past a limit of builds. */
export const REFUSED_PROJECTS = {
  'a diamond of 91 kustomizations': () => diamond(30),
  'a matrix of 4 million Applications': () => matrix(2000, 2000),
};
