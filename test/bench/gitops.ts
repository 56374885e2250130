// A generated Flux repository.
import { repositoryIn } from '../changes/git';
import { typeInRepository } from './typing';
import { writeFiles } from './workspaces';

const kustomization = (resources) => `resources:\n${resources.map((path) => `- ${path}\n`).join('')}`;
const flux = (name, path, more = '') =>
  `apiVersion: kustomize.toolkit.fluxcd.io/v1\nkind: Kustomization\nmetadata:\n  name: ${name}\nspec:\n  path: ${path}\n  prune: true\n  sourceRef:\n    kind: GitRepository\n    name: flux-system\n${more}`;

const release = (name) => `apiVersion: helm.toolkit.fluxcd.io/v2
kind: HelmRelease
metadata:
  name: ${name}
spec:
  chart:
    spec:
      chart: app-template
  values:
    controllers:
      ${name}:
        containers:
          app:
            image:
              repository: example.com/${name}
              tag: v1.2.3
    persistence:
      config:
        existingClaim: ${name}
      cache:
        accessMode: ReadWriteOnce
        size: 2Gi
`;

const COMPONENT = `apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: \${APP}
spec:
  accessModes: [ReadWriteOnce]
  resources:
    requests:
      storage: \${SIZE:=5Gi}
  storageClassName: fast
`;

const deployer = (team, name) =>
  flux(
    name,
    `./apps/${team}/${name}/app`,
    `  targetNamespace: ${team}\n  components:\n  - ../../../../components/claim\n  postBuild:\n    substitute:\n      APP: ${name}\n      SIZE: 20Gi\n`,
  );
const other = (kind, name) => `apiVersion: v1\nkind: ${kind}\nmetadata:\n  name: ${name}\ndata:\n  key: dmFsdWU=\n`;

const APPS_IN_TEAM = 25;
const EDITED = { path: 'apps/team-0/app-0-0/ks.yaml', text: deployer('team-0', 'app-0-0') };
const SIZE = { line: EDITED.text.split('\n').length - 2, character: '      SIZE: '.length };

/** Five files to an app. All is committed but for one shrunk claim. */
export function writeRepository(fileCount) {
  const teams = Array.from({ length: fileCount / 5 / APPS_IN_TEAM }, (_, index) => index);
  const files = teams.flatMap((at) => {
    const team = `team-${at}`;
    const apps = Array.from({ length: APPS_IN_TEAM }, (_, index) => `app-${at}-${index}`);
    return [
      [`apps/${team}/kustomization.yaml`, kustomization(apps.map((name) => `${name}/ks.yaml`))],
      ...apps.flatMap((name) => [
        [`apps/${team}/${name}/ks.yaml`, deployer(team, name)],
        [`apps/${team}/${name}/app/kustomization.yaml`, kustomization(['release.yaml', 'config.yaml', 'secret.yaml'])],
        [`apps/${team}/${name}/app/release.yaml`, release(name)],
        [`apps/${team}/${name}/app/config.yaml`, other('ConfigMap', name)],
        [`apps/${team}/${name}/app/secret.yaml`, other('Secret', name)],
      ]),
    ];
  });
  const root = writeFiles([
    ...files,
    ['cluster/apps.yaml', flux('apps', './apps')],
    ['apps/kustomization.yaml', kustomization(teams.map((at) => `team-${at}`))],
    [
      'components/claim/kustomization.yaml',
      `apiVersion: kustomize.config.k8s.io/v1alpha1\nkind: Component\n${kustomization(['claim.yaml'])}`,
    ],
    ['components/claim/claim.yaml', COMPONENT],
  ]);
  repositoryIn(root).write({ 'apps/team-0/app-0-1/ks.yaml': deployer('team-0', 'app-0-1').replace('20Gi', '10Gi') });
  return root;
}

/** Shrinks a Flux variable and restores it. */
export const editVariable = (root) => typeInRepository(root, { ...EDITED, at: SIZE, right: '2', wrong: '1' });
