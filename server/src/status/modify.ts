// Where the change of a claim's attributes class stands.
import type { KubeObject } from '../model/objects';
import type { ObjectLookup } from '../workspace/object-lookup';
import { describe, getYaml, patch } from './commands';
import { seen, stepsOf, type StatusIssue } from './explanation';
import { condition } from './fields';
import { codeLabel, readError } from './grpc';
import { brief, quoteMessage } from './words';

const STEPS = [
  'You name another attributes class',
  "The driver's resizer finds that class",
  'The storage backend changes the volume',
  'currentVolumeAttributesClassName shows the class',
];
const [FIND, BACKEND] = [1, 2];
const KIND = 'VolumeAttributesClass';

export function modifyConcern(claim: KubeObject, lookup: ObjectLookup): StatusIssue | undefined {
  const { root } = claim;
  const wanted = root.at('spec.volumeAttributesClassName');
  const current = root.at('status.currentVolumeAttributesClassName');
  const modifying = root.at('status.modifyVolumeStatus');
  const [error, busy] = [condition(claim, 'ModifyVolumeError'), condition(claim, 'ModifyingVolume')];
  if (!wanted.present && !modifying.present && !error && !busy) return undefined;

  const status = modifying.get('status');
  const target = modifying.get('targetVolumeAttributesClassName').string || wanted.string;
  const title = `Attributes class${current.string ? ` ${brief(current.string)}` : ''}${target ? ` → ${brief(target)}` : ' change'}`;
  const named = target ? `the attributes class ${brief(target)}` : 'the new attributes class';
  const { code, detail } = error ? readError(error) : { code: undefined, detail: undefined };
  const answer = `${codeLabel(code)}.${quoteMessage(detail)}`;
  const evidence = [
    error && { object: claim, at: error.get('message') },
    ...[wanted, modifying.get('targetVolumeAttributesClassName'), current].map((at) => ({ object: claim, at })),
  ];
  const stuck = { state: 'stuck', at: status, evidence } as const;

  if (status.string === 'Pending') {
    const found = lookup.findUnique(KIND, target);
    return {
      ...stuck,
      code: 'modify-not-started',
      headline: `${title} is pending: ${found ? 'the resizer has not found the class yet' : 'the class is probably missing'}`,
      cause: `The change to ${named} is pending, which mostly means that the cluster has no class of that name.${found ? ' One is written here.' : ''}`,
      evidence: [...evidence, seen(found, 'metadata.name')],
      steps: stepsOf(STEPS, FIND),
      next: [
        {
          text: found ? 'Check that it has been applied.' : 'Create the class, or correct its name in the claim.',
          command: getYaml({ kind: KIND, name: target }),
        },
      ],
    };
  }
  if (status.string === 'Infeasible') {
    const back = current.string ? patch(claim, { spec: { volumeAttributesClassName: current.string } }) : undefined;
    const text = `Name a class with valid parameters${current.string ? `, or go back to ${brief(current.string)}` : ''}. A class's parameters cannot be edited.`;
    return {
      ...stuck,
      code: 'modify-infeasible',
      headline: `${title} is infeasible: the driver refuses its parameters`,
      cause: `The change is infeasible: the driver refuses the parameters of ${named}${answer}`,
      steps: stepsOf(STEPS, BACKEND, 'failed'),
      next: [{ text, command: back }],
    };
  }
  const queued =
    wanted.string && target !== wanted.string
      ? ` That change is finished before the one to ${brief(wanted.string)} starts.`
      : '';
  if (error) {
    return {
      ...stuck,
      code: 'modify-failing',
      at: error.get('type'),
      headline: `${title} is failing: the resizer is retrying`,
      cause: `The change to ${named} failed, and the resizer keeps trying${answer}${queued}`,
      steps: stepsOf(STEPS, BACKEND, 'failed'),
      next: [{ text: "Read the log of the driver's resizer, and the claim's events.", command: describe(claim) }],
    };
  }
  if (status.string === 'InProgress' || busy) {
    return {
      code: 'modify-in-progress',
      state: 'waiting',
      at: busy && status.string !== 'InProgress' ? busy.get('type') : status,
      evidence,
      headline: `${title}: the storage backend is changing the volume`,
      cause: `The storage backend is changing the volume to ${named}.${queued}`,
      steps: stepsOf(STEPS, BACKEND),
      next: [{ text: "Wait. If it takes long, read the claim's events.", command: describe(claim) }],
    };
  }
  const isIgnored =
    root.at('status.phase').string === 'Bound' &&
    modifying.empty &&
    current.text !== undefined &&
    current.text !== wanted.string;
  if (!wanted.string || !isIgnored) return undefined;
  return {
    ...stuck,
    code: 'modify-not-started',
    at: wanted,
    headline: `${title} has not started: no resizer has taken it up`,
    cause: `The claim asks for ${named} and has ${current.string ? brief(current.string) : 'none'}, but no resizer has taken the change up.`,
    steps: stepsOf(STEPS, FIND),
    next: [
      {
        text: 'Check that the driver supports attributes classes, and that its csi-resizer sidecar runs with them turned on.',
        command: describe(claim),
      },
    ],
  };
}
