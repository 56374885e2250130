// Where the change of a claim's attributes class stands.
import type { KubeObject } from '../../model/objects';
import type { ObjectLookup } from '../../workspace/object-lookup';
import { kubectlDescribe, getYaml, patch } from '../../cluster/kubectl';
import { evidenceAt, stepsOf, type StatusIssue } from '../explanation';
import { findCurrent, nameMeant } from '../dump';
import { condition } from '../fields';
import { codeLabel, readError } from '../grpc';
import { truncate, quoteMessage } from '../words';
import type { Rule } from '../../rules/rule';

const modifyNotStarted: Rule = {
  code: 'modify-not-started',
  severity: 'warning',
  summary: 'A change of attributes class has not started.',
  description:
    "`Pending` mostly means that the class named in the claim's spec does not exist. With no `modifyVolumeStatus` at all, the driver or its resizer may not support attributes classes.",
};

const modifyInProgress: Rule = {
  code: 'modify-in-progress',
  severity: 'info',
  summary: 'A change of attributes class is under way.',
  description: 'If the claim names yet another class meanwhile, this change is finished first.',
};

const modifyFailing: Rule = {
  code: 'modify-failing',
  severity: 'warning',
  summary: 'A change of attributes class failed and is being retried.',
  description: "The `ModifyVolumeError` condition holds the driver's answer.",
};

const modifyInfeasible: Rule = {
  code: 'modify-infeasible',
  severity: 'warning',
  summary: "The driver refuses an attributes class's parameters.",
  description: 'Parameters cannot be edited, so name another class in the claim, or the one that it had.',
};

export const modifyRules: readonly Rule[] = [modifyNotStarted, modifyInProgress, modifyFailing, modifyInfeasible];

const STEPS = [
  'You name another attributes class',
  "The driver's resizer finds that class",
  'The storage backend changes the volume',
  'currentVolumeAttributesClassName shows the class',
];
const FIND = 1;
const BACKEND = 2;
const KIND = 'VolumeAttributesClass';

/** The resizer stops once the claim names no class, unless a call is under way. It leaves the last result in the status. */
export function isModifyCancelled({ root }: KubeObject): boolean {
  const status = root.at('status.modifyVolumeStatus.status').string ?? '';
  return root.at('spec.volumeAttributesClassName').empty && ['Pending', 'Infeasible'].includes(status);
}

export function modifyIssue(claim: KubeObject, lookup: ObjectLookup): StatusIssue | undefined {
  const { root } = claim;
  const wanted = root.at('spec.volumeAttributesClassName');
  const current = root.at('status.currentVolumeAttributesClassName');
  const modifying = root.at('status.modifyVolumeStatus');
  const error = condition(claim, 'ModifyVolumeError');
  const busy = condition(claim, 'ModifyingVolume');
  if (!wanted.present && !modifying.present && !error && !busy) return undefined;
  if (isModifyCancelled(claim)) return undefined;

  const status = modifying.get('status');
  const lastTried = modifying.get('targetVolumeAttributesClassName').string;
  // Pending is about the class in the spec. The target and the conditions are left from the attempt before.
  const isRetargeted =
    status.string === 'Infeasible' && Boolean(lastTried && wanted.string && lastTried !== wanted.string);
  const target = status.string === 'Pending' || isRetargeted ? wanted.string || lastTried : lastTried || wanted.string;
  const title = `Attributes class${current.string ? ` ${truncate(current.string)}` : ''}${target ? ` → ${truncate(target)}` : ' change'}`;
  const named = target ? `the attributes class ${truncate(target)}` : 'the new attributes class';
  const { code, detail } = error ? readError(error) : { code: undefined, detail: undefined };
  const answer = `${codeLabel(code)}.${quoteMessage(detail)}`;
  const evidence = [
    error && { object: claim, at: error.get('message') },
    ...[wanted, modifying.get('targetVolumeAttributesClassName'), current].map((at) => ({ object: claim, at })),
  ];
  const stuck = { state: 'stuck', at: status, evidence } as const;

  if (status.string === 'Pending') {
    const found = findCurrent(lookup, KIND, target);
    const meant = found ? undefined : nameMeant(lookup, KIND, target);
    const guess = meant ? ` Did you mean ${truncate(meant)}?` : '';
    return {
      ...stuck,
      rule: modifyNotStarted,
      headline: `${title} is pending: ${found ? 'the resizer has not found the class yet' : 'the class is probably missing'}`,
      cause: `The change to ${named} is pending, which mostly means that the cluster has no class of that name.${found ? ' One is written here.' : guess}`,
      evidence: [
        { object: claim, at: wanted.present ? wanted : modifying.get('targetVolumeAttributesClassName') },
        { object: claim, at: current },
        evidenceAt(found, 'metadata.name'),
      ],
      steps: stepsOf(STEPS, FIND),
      next: [
        {
          text: found ? 'Check that it has been applied.' : 'Create the class, or correct its name in the claim.',
          command: getYaml({ kind: KIND, name: target }),
        },
      ],
    };
  }
  if (isRetargeted) {
    return {
      rule: modifyInProgress,
      state: 'waiting',
      at: status,
      evidence,
      headline: `${title}: the resizer has not picked it up yet`,
      cause: `Infeasible is about the earlier attempt with ${truncate(lastTried ?? '')}. The claim now names ${named}, which the resizer tries next.`,
      steps: stepsOf(STEPS, FIND),
      next: [
        {
          text: "Wait. If it takes long, check that the driver's csi-resizer sidecar is running.",
          command: kubectlDescribe(claim),
        },
      ],
    };
  }
  if (status.string === 'Infeasible') {
    const back = current.string ? patch(claim, { spec: { volumeAttributesClassName: current.string } }) : undefined;
    const text = `Name a class with valid parameters${current.string ? `, or go back to ${truncate(current.string)}` : ''}. A class's parameters cannot be edited.`;
    return {
      ...stuck,
      rule: modifyInfeasible,
      headline: `${title} is infeasible: the driver refuses its parameters`,
      cause: `The change is infeasible: the driver refuses the parameters of ${named}${answer}`,
      steps: stepsOf(STEPS, BACKEND, 'failed'),
      next: [{ text, command: back }],
    };
  }
  const queued =
    wanted.string && target !== wanted.string
      ? ` That change is finished before the one to ${truncate(wanted.string)} starts.`
      : '';
  if (error) {
    return {
      ...stuck,
      rule: modifyFailing,
      at: error.get('type'),
      headline: `${title} is failing: the resizer is retrying`,
      cause: `The change to ${named} failed, and the resizer keeps trying${answer}${queued}`,
      steps: stepsOf(STEPS, BACKEND, 'failed'),
      next: [
        { text: "Read the log of the driver's resizer, and the claim's events.", command: kubectlDescribe(claim) },
      ],
    };
  }
  if (status.string === 'InProgress' || busy) {
    return {
      rule: modifyInProgress,
      state: 'waiting',
      at: busy && status.string !== 'InProgress' ? busy.get('type') : status,
      evidence,
      headline: `${title}: the storage backend is changing the volume`,
      cause: `The storage backend is changing the volume to ${named}.${queued}`,
      steps: stepsOf(STEPS, BACKEND),
      next: [{ text: "Wait. If it takes long, read the claim's events.", command: kubectlDescribe(claim) }],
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
    rule: modifyNotStarted,
    at: wanted,
    headline: `${title} has not started: no resizer has picked it up`,
    cause: `The claim asks for ${named} and has ${current.string ? truncate(current.string) : 'none'}, but no resizer has picked the change up.`,
    steps: stepsOf(STEPS, FIND),
    next: [
      {
        text: 'Check that the driver supports attributes classes, and that its csi-resizer sidecar runs with them turned on.',
        command: kubectlDescribe(claim),
      },
    ],
  };
}
