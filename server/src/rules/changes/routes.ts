// The safe way to make each kind of change, with the user's own names.
import { KIND_INFO } from '../../catalog/kinds';
import type { Cause } from '../../account/outcome';
import { accessModesOf, classField, sizeField, volumeModeOf } from '../../model/binding-spec';
import type { KubeObject } from '../../model/objects';
import { CLAIM, VOLUME } from '../../workspace/keys';

export interface RouteStep {
  readonly text: string;
  /** For a POSIX shell. Later steps use the variables that earlier ones set. */
  readonly commands?: readonly string[];
}

export interface Route {
  readonly title: string;
  readonly steps: readonly RouteStep[];
}

const MAX_LISTED_REPLICAS = 10;
const APPLY: RouteStep = { text: 'Apply the edited manifest.' };
const STOP_PODS: RouteStep = {
  text: 'Stop the pods that use the claim, and suspend Flux or Argo CD if one applies it.',
};

/** Only what Kubernetes allows in a name or a size reaches a shell. Anything else is left for the user to fill in. */
const word = (text: string | undefined, standIn: string): string =>
  text !== undefined && /^[a-z0-9][a-zA-Z0-9.-]*$/.test(text) ? text : standIn;

const nameWord = ({ name }: KubeObject): string => word(name, 'NAME');
const kubectl = ({ namespace }: KubeObject): string =>
  namespace ? `kubectl -n ${word(namespace, 'NAMESPACE')}` : 'kubectl';
const resource = ({ kind }: KubeObject): string => KIND_INFO.get(kind)?.shortName ?? kind.toLowerCase();
const on = (object: KubeObject, verb: string): string =>
  `${kubectl(object)} ${verb} ${resource(object)} ${nameWord(object)}`;
const patch = (spec: object): string => `--type merge -p '${JSON.stringify({ spec })}'`;

/** Makes the data outlive the object. For a claim it leaves the volume's name in `$PV`. */
function retain(object: KubeObject): RouteStep {
  const keepVolume = patch({ persistentVolumeReclaimPolicy: 'Retain' });
  const keepContent = patch({ deletionPolicy: 'Retain' });
  const { kind } = object;
  const lookUp = (path: string): string => `$(${on(object, 'get')} -o jsonpath='{.${path}}')`;
  const commands =
    kind === CLAIM
      ? [`PV=${lookUp('spec.volumeName')}`, `kubectl patch pv "$PV" ${keepVolume}`]
      : kind === VOLUME || kind.endsWith('Content')
        ? [`${on(object, 'patch')} ${kind === VOLUME ? keepVolume : keepContent}`]
        : [`kubectl patch ${kind.toLowerCase()}content "${lookUp(`status.bound${kind}ContentName`)}" ${keepContent}`];
  return {
    text: `Deleting the ${KIND_INFO.get(kind)?.noun} can lose its data, so first set the policy to Retain.`,
    commands,
  };
}

const orphan = (set: KubeObject): RouteStep => ({
  text: 'Delete only the StatefulSet. Without --cascade=orphan its pods are deleted too, and its claims and their data can be.',
  commands: [`${on(set, 'delete')} --cascade=orphan`],
});

export function growTemplate(template: KubeObject, set: KubeObject): Route {
  const size = word(sizeField(template).quantity?.text, 'SIZE');
  const replicas = set.root.at('spec.replicas').integer ?? 1;
  const first = set.root.at('spec.ordinals.start').integer ?? 0;
  const prefix = `${nameWord(template)}-${nameWord(set)}`;
  const claims =
    replicas > MAX_LISTED_REPLICAS
      ? `$(seq -f '${prefix}-%g' ${first} ${first + replicas - 1})`
      : Array.from({ length: Math.max(1, replicas) }, (_, index) => `${prefix}-${first + index}`).join(' ');
  return {
    title: "Grow a StatefulSet's claims",
    steps: [
      {
        text: 'Grow each claim. Its class must have allowVolumeExpansion: true.',
        commands: [`${kubectl(template)} patch pvc ${claims} ${patch({ resources: { requests: { storage: size } } })}`],
      },
      orphan(set),
      APPLY,
    ],
  };
}

export const replaceStatefulSet = (set: KubeObject): Route => ({
  title: 'Replace a StatefulSet and keep its claims',
  steps: [
    orphan(set),
    { text: `${APPLY.text} Claims that exist keep their old values; only new ones follow the template.` },
  ],
});

/** For a claim that gets another name or namespace, or a field that only the claim itself holds. */
export function rebindClaim(before: KubeObject, after: KubeObject): Route {
  const claimRef = {
    name: nameWord(after),
    namespace: after.namespace && word(after.namespace, 'NAMESPACE'),
    uid: null,
    resourceVersion: null,
  };
  const modes = accessModesOf(after);
  const accessModes = modes?.join() === accessModesOf(before)?.join() ? undefined : modes;
  const isSame = before.name === after.name && before.namespace === after.namespace;
  return {
    title: `${isSame ? 'Recreate' : 'Rename'} a claim and keep its volume`,
    steps: [
      retain(before),
      STOP_PODS,
      { text: 'Delete the old claim. Its volume is then Released.', commands: [on(before, 'delete')] },
      {
        text: `Reserve the volume for the new claim${accessModes ? ', whose access modes its driver must support' : ''}.`,
        commands: [`kubectl patch pv "$PV" ${patch({ accessModes, claimRef })}`],
      },
      { text: `${APPLY.text} The new claim binds to the old volume, which stays on Retain.` },
    ],
  };
}

function copyCommands(before: KubeObject, after: KubeObject, target: string): string[] {
  const pod = `copy-${target}`.slice(0, 63).replace(/[.-]+$/, '');
  const spec = {
    containers: [
      {
        name: 'copy',
        image: 'busybox',
        command: ['cp', '-a', '/old/.', '/new/'],
        volumeMounts: ['old', 'new'].map((name) => ({ name, mountPath: `/${name}` })),
      },
    ],
    volumes: [
      { name: 'old', persistentVolumeClaim: { claimName: nameWord(before), readOnly: true } },
      { name: 'new', persistentVolumeClaim: { claimName: target } },
    ],
  };
  return [
    `${kubectl(after)} run ${pod} --image=busybox --restart=Never --overrides='${JSON.stringify({ spec })}'`,
    `${kubectl(after)} wait pod ${pod} --for=jsonpath='{.status.phase}'=Succeeded --timeout=24h`,
    `${kubectl(after)} delete pod ${pod}`,
  ];
}

/** For a claim that needs another disk: another class, a smaller size, another volume mode. */
export function copyClaim(before: KubeObject, after: KubeObject, title: string): Route {
  const target = `${nameWord(after)}-${word(classField(after).string === classField(before).string ? undefined : classField(after).string, 'new')}`;
  const hasFiles = volumeModeOf(before) !== 'Block' && volumeModeOf(after) !== 'Block';
  return {
    title,
    steps: [
      retain(before),
      {
        text: `Restore the old claim in the manifest, and add a second one, ${target}, with the new values. Apply both.`,
      },
      STOP_PODS,
      hasFiles
        ? { text: 'Copy the data.', commands: copyCommands(before, after, target) }
        : {
            text: "Copy the data with the application's own backup and restore, since a block device has no files to copy.",
          },
      { text: `Point the workload at ${target}. Remove the old claim only once you have checked the copy.` },
    ],
  };
}

export const replaceVolume = (volume: KubeObject): Route => ({
  title: 'Replace a volume and keep its disk',
  steps: [
    retain(volume),
    { text: 'Stop the pods that use its claim.' },
    {
      text: 'Delete the claim, if there is one, and then the volume. The disk stays as it is.',
      commands: [
        `CLAIM=$(${on(volume, 'get')} -o jsonpath='{.spec.claimRef.name}')`,
        `NAMESPACE=$(${on(volume, 'get')} -o jsonpath='{.spec.claimRef.namespace}')`,
        '[ -z "$CLAIM" ] || kubectl -n "$NAMESPACE" delete pvc "$CLAIM" --ignore-not-found',
        on(volume, 'delete'),
      ],
    },
    { text: `${APPLY.text} Then apply the claim again. No data is copied if the volume now names another disk.` },
  ],
});

/** For a class, or another object that holds no data. */
export const replaceObject = (object: KubeObject): Route => ({
  title: `Replace a ${KIND_INFO.get(object.kind)?.noun}`,
  steps: [
    {
      text: 'Delete it. No data is lost: volumes that exist keep the settings that they were provisioned with.',
      commands: [on(object, 'delete')],
    },
    APPLY,
  ],
});

export const addBeside = (object: KubeObject): Route => ({
  title: `Add another ${KIND_INFO.get(object.kind)?.noun}`,
  steps: [{ text: `Restore ${nameWord(object)} in the manifest, and add the new values under another name.` }],
});

export const allowExpansion = (className: string): Route => ({
  title: 'Allow the class to expand volumes',
  steps: [
    {
      text: 'If its driver can expand volumes, switch that on, and write it in the manifest of the class too.',
      commands: [`kubectl patch sc ${word(className, 'CLASS')} --type merge -p '{"allowVolumeExpansion":true}'`],
    },
    APPLY,
  ],
});

const KEEP_MARKS: Partial<Record<Cause['tool'], string>> = {
  flux: 'kustomize.toolkit.fluxcd.io/prune: disabled',
  argo: 'argocd.argoproj.io/sync-options: Prune=false,Delete=false',
  helm: 'helm.sh/resource-policy: keep',
};

/** For an object that leaves the files, or the care of one tool. */
export function keepData(object: KubeObject, tool: Cause['tool'] | undefined): Route {
  const mark = tool && KEEP_MARKS[tool];
  const annotate = { text: `To keep the object too, annotate it with ${mark}, and deploy that before this change.` };
  return { title: 'Keep the data', steps: [retain(object), ...(mark ? [annotate] : []), APPLY] };
}

/** As plain text: one line for each step, and one for each of its commands. */
export const routeLines = ({ title, steps }: Route): string[] => [
  `${title}:`,
  ...steps.flatMap(({ text, commands = [] }, index) => [
    `${index + 1}. ${text}`,
    ...commands.map((line) => `     ${line}`),
  ]),
];

export const routeMarkdown = ({ title, steps }: Route): string =>
  [
    `### ${title}`,
    ...steps.map(({ text, commands }, index) =>
      [`${index + 1}. ${text}`, ...(commands ? ['```sh', ...commands, '```'] : [])].join('\n   '),
    ),
  ].join('\n\n');
