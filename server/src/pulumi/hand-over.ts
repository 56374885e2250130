// Helm, Flux and Argo CD go on changing and deleting what Pulumi has adopted, whatever `protect` says.
import { groupOf } from '../catalog/structure';
import { shellWord } from '../cluster/kubectl';
import { addTo } from '../text/lists';
import { listSome } from '../text/wording';
import { SKIP_RECONCILE } from './claim-makers';
import type { Advice } from './heading';
import { OPTION_NAMES, type PulumiOptions } from './options';
import { describeFound } from './read/found';
import { isRelease, type ResourceInput } from './read/resource-input';

/** Flux and Pulumi both undo what is written under kubectl's own name. */
const FIELD_MANAGER = '--field-manager=hand-over';

interface Owner {
  readonly name: string;
  readonly namespace: string | undefined;
}

interface Owned {
  readonly input: ResourceInput;
  readonly owner: Owner;
}

const command = (...words: readonly string[]): string => ['kubectl', ...words].map(shellWord).join(' ');
const inNamespace = (namespace: string | undefined): string[] => (namespace ? [`--namespace=${namespace}`] : []);
const labelOfOwner = ({ name, namespace }: Owner): string => (namespace ? `${namespace}/${name}` : name);

const distinctOwners = (owned: readonly Owned[]): Owner[] => [
  ...new Map(owned.map(({ owner }) => [labelOfOwner(owner), owner])).values(),
];

const ownerNames = (owned: readonly Owned[]): string => listSome(distinctOwners(owned).map(labelOfOwner), 'and');

function markedOwner({ root }: ResourceInput, field: 'labels' | 'annotations', prefix: string): Owner | undefined {
  const marks = root.get('metadata').get(field);
  const name = marks.get(`${prefix}name`).string;
  return name ? { name, namespace: marks.get(`${prefix}namespace`).string } : undefined;
}

const fluxOwner = (input: ResourceInput): Owner | undefined =>
  input.deployer?.tool === 'flux' ? input.deployer : markedOwner(input, 'labels', 'kustomize.toolkit.fluxcd.io/');

function argoOwner({ deployer, root }: ResourceInput): Owner | undefined {
  if (deployer?.tool === 'argo') return deployer;
  // A tracking id reads like `shop:/PersistentVolumeClaim:finance/ledger`.
  const name =
    root.at('metadata.annotations').get('argocd.argoproj.io/tracking-id').string?.split(':')[0] ??
    root.at('metadata.labels').get('argocd.argoproj.io/instance').string;
  return name ? { name, namespace: undefined } : undefined;
}

function helmReleaseOwner(input: ResourceInput): Owner | undefined {
  const { name, namespace = input.targetNamespace } = input.object;
  return isRelease(input) && name ? { name, namespace } : markedOwner(input, 'labels', 'helm.toolkit.fluxcd.io/');
}

function helmOwner(input: ResourceInput, isAdopted: boolean): Owner | undefined {
  if (isRelease(input)) return undefined;
  const labels = input.root.at('metadata.labels');
  // What `helm get manifest` prints has only the chart's own labels.
  const isRendered = isAdopted && !input.deployer && labels.get('app.kubernetes.io/managed-by').string === 'Helm';
  const name = isRendered ? labels.get('app.kubernetes.io/instance').string : undefined;
  const byLabel = name ? { name, namespace: input.targetNamespace } : undefined;
  return markedOwner(input, 'annotations', 'meta.helm.sh/release-') ?? byLabel;
}

/** One command for each namespace. */
function annotate(owned: readonly Owned[], ...annotations: readonly string[]): string[] {
  const byNamespace = new Map<string | undefined, string[]>();
  for (const { input } of owned) {
    const { kind, apiVersion = '', name = input.name, namespace = input.targetNamespace } = input.object;
    const type = [kind.toLowerCase(), groupOf(apiVersion)].filter(Boolean).join('.');
    if (name) addTo(byNamespace, input.namespaced ? namespace : undefined, `${type}/${name}`);
  }
  return Array.from(byNamespace, ([namespace, objects]) =>
    command('annotate', '--overwrite', FIELD_MANAGER, ...inNamespace(namespace), ...new Set(objects), ...annotations),
  );
}

const fromFlux = (owned: readonly Owned[]): Advice => ({
  text: `Flux deploys these objects, with the Kustomization ${ownerNames(owned)}. It undoes Pulumi's edits, and deletes the objects when their files go, despite protect. Before pulumi up, have Flux leave them alone. Remove their files only after that.`,
  commands: annotate(
    owned,
    'kustomize.toolkit.fluxcd.io/prune=disabled',
    'kustomize.toolkit.fluxcd.io/reconcile=disabled',
  ),
});

const fromArgo = (owned: readonly Owned[]): Advice => ({
  text: `Argo CD deploys these objects, with the Application ${ownerNames(owned)}. It deletes them when their files or the Application go, despite protect. Before pulumi up, have Argo CD keep them. Then remove their files, or it undoes Pulumi's edits.`,
  commands: annotate(owned, 'argocd.argoproj.io/sync-options=Prune=false,Delete=false'),
});

const suspend = (type: string, { name, namespace }: Owner): string =>
  command(
    'patch',
    FIELD_MANAGER,
    ...inNamespace(namespace),
    `${type}/${name}`,
    '--type=merge',
    '--patch={"spec":{"suspend":true}}',
  );

const fromHelmRelease = (owned: readonly Owned[]): Advice => ({
  text: `Flux uninstalls the release of the HelmRelease ${ownerNames(owned)} when that is deleted, with its claims and despite protect. Before pulumi up, suspend it: a suspended HelmRelease can be deleted safely.`,
  commands: distinctOwners(owned).map((owner) => suspend('helmrelease.helm.toolkit.fluxcd.io', owner)),
});

const fromHelm = (owned: readonly Owned[]): Advice => ({
  text: `Helm owns these objects, in the release ${ownerNames(owned)}. helm uninstall deletes them despite protect, and despite helm.sh/resource-policy on the live objects. Before pulumi up, run the commands below. The last one deletes Helm's record and history of the release, and leaves all of its objects running. To keep the release, skip that one, and take the objects out of the chart with helm upgrade.`,
  commands: [
    ...annotate(owned, 'helm.sh/resource-policy=keep'),
    ...distinctOwners(owned).map(({ name, namespace }) =>
      command('delete', 'secret', ...inNamespace(namespace), '--selector', `owner=helm,name=${name}`),
    ),
  ],
});

/** The steps that release the objects from their earlier managers, in the order in which to take them. */
export function handOverSteps(inputs: readonly ResourceInput[], isAdopted: boolean): Advice[] {
  const steps = (
    ownerOf: (input: ResourceInput) => Owner | undefined,
    advise: (owned: Owned[]) => Advice,
  ): Advice[] => {
    const owned = inputs.flatMap((input) => {
      const owner = input.patch ? undefined : ownerOf(input);
      return owner ? [{ input, owner }] : [];
    });
    return owned.length > 0 ? [advise(owned)] : [];
  };
  return [
    ...steps(fluxOwner, fromFlux),
    ...steps(argoOwner, fromArgo),
    ...steps(helmReleaseOwner, fromHelmRelease),
    ...steps((input) => helmOwner(input, isAdopted), fromHelm),
  ];
}

/** A HelmRelease has a step of its own among those above. */
function suspendCommands({ kind, name = '', targetNamespace: namespace }: ResourceInput): string[] {
  if (kind === 'Kustomization') return [suspend('kustomization.kustomize.toolkit.fluxcd.io', { name, namespace })];
  const words = [FIELD_MANAGER, ...inNamespace(namespace), `application.argoproj.io/${name}`, `${SKIP_RECONCILE}=true`];
  return kind === 'Application' ? [command('annotate', '--overwrite', ...words)] : [];
}

/** Says why the program still holds resources of Flux or Argo CD, and how to do without them. */
export function adviceOnSuspended(inputs: readonly ResourceInput[], options: PulumiOptions): Advice[] {
  const suspended = inputs.filter(({ isSuperseded, patch }) => isSuperseded && !patch);
  if (suspended.length === 0) return [];
  const commands = options.import ? suspended.flatMap(suspendCommands) : [];
  const sentences = [
    `The program does the work of ${listSome(suspended.map(describeFound), 'and')}.`,
    'Each stays in it, suspended, so that an existing stack does not delete it, and the claims with it.',
    `For a new stack, or a cluster without Flux or Argo CD, ${OPTION_NAMES[options.frontEnd ?? 'command'].dropGitops}.`,
    ...(commands.length > 0 ? ['An import changes no field, so suspend them by hand:'] : []),
  ];
  return [{ text: sentences.join(' '), commands }];
}
