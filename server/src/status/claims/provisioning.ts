// A Pending claim that a provisioner has, and has not provisioned.
import { annotation, provisionerAnnotation } from '../../model/binding-spec';
import { blockingFinding } from '../../rules/drivers';
import type { Rule } from '../../rules/rule';
import { fetchEvidence } from '../../cluster/kubectl';
import { driverMissingEverywhere, driverMissingOn, isCsiDriver } from '../driver-registration';
import { BAD_CREDENTIALS, meaningOfWords, type Meaning } from '../driver-words';
import { isOlder, messageOf, type ClusterEvent } from '../events';
import { evidenceAt, type Evidence } from '../explanation';
import { isPrinted } from '../fields';
import { codeLabel, readMessage, type CodeName } from '../grpc';
import { nameOf, quoteMessage, truncate } from '../words';
import type { PendingCause, PendingClaim } from './pending-cause';

export const provisioningFailed: Rule = {
  code: 'provisioning-failed',
  severity: 'warning',
  summary: "A Pending claim's provisioner reports an error.",
  description:
    "It comes from the claim's newest `ProvisioningFailed` Event. The provisioner keeps trying, so the claim is provisioned once the cause is fixed.",
};

export const SELECTED_NODE = 'volume.kubernetes.io/selected-node';

/** A running provisioner records an Event within seconds. */
const PATIENCE_SECONDS = 600;

const READ_LOG = "Read the log of the driver's controller and its csi-provisioner sidecar.";
const RECREATE_CLASS =
  'A StorageClass cannot be edited, so replace it with a corrected one. That leaves its volumes alone.';

const FULL: Meaning = {
  meaning: 'the backend is out of capacity or quota',
  advice: 'Add capacity or raise the quota in the storage backend. The provisioner tries again by itself.',
};
const REFUSED: Meaning = {
  meaning: "the driver rejects the claim or its class's parameters",
  advice: `Correct what the message names. ${RECREATE_CLASS}`,
};
const SLOW: Meaning = {
  meaning: 'the driver gave no final answer, so the call may still be running',
  advice: `If it goes on: ${READ_LOG.replace('Read', 'read')}`,
};

/** The errors of the provisioner's sidecar and of the binder. The first match counts. */
const BY_MESSAGE: readonly (readonly [RegExp, Meaning])[] = [
  [
    /error getting secret|failed to get secret/i,
    {
      meaning: 'a secret that its class names cannot be read',
      advice: 'Create the secret, or let the provisioner read it.',
    },
  ],
  [
    /error generating accessibility requirements/,
    {
      meaning: "the driver's topology does not fit the nodes",
      advice:
        "Check that the driver's node plugin runs on the chosen node, and that the class's allowedTopologies use the keys in its CSINode.",
    },
  ],
  [
    /is less than the size \d+ for the source snapshot|must be greater than or equal in size to the specified PVC data source/,
    {
      meaning: 'it requests less than its data source holds',
      advice: 'Create a new claim that requests at least the size that the message names.',
    },
  ],
  [
    /error getting handle for DataSource|claim in dataSource/,
    {
      meaning: 'its data source cannot be used',
      advice:
        'Check that the snapshot or claim in dataSource exists in this namespace, is ready, and belongs to the same driver.',
    },
  ],
  [
    /no volume plugin matched/,
    {
      meaning: 'no plugin provisions for its class',
      advice: `Create a volume by hand, or use a class of a CSI driver.`,
    },
  ],
];

const BY_CODE: Partial<Record<CodeName, Meaning>> = {
  ResourceExhausted: FULL,
  PermissionDenied: BAD_CREDENTIALS,
  Unauthenticated: BAD_CREDENTIALS,
  InvalidArgument: REFUSED,
  OutOfRange: {
    meaning: 'the backend does not offer this size',
    advice: 'Create a new claim with a size that the backend allows.',
  },
  DeadlineExceeded: SLOW,
  Aborted: SLOW,
  Unavailable: SLOW,
  Canceled: SLOW,
};

const handedOver = ({ claim }: PendingClaim): Evidence[] =>
  [provisionerAnnotation(claim), annotation(claim, SELECTED_NODE)].map((at) => ({ object: claim, at }));

export function faultyClass({ binding: { outcome, storageClass }, release }: PendingClaim): PendingCause | undefined {
  const finding = outcome === 'provisioned' && storageClass ? blockingFinding(storageClass, release) : undefined;
  if (!storageClass || !finding) return undefined;
  return {
    state: 'stuck',
    severity: 'info',
    headline: `its class ${nameOf(storageClass)} cannot provision`,
    cause: `The class ${nameOf(storageClass)} is at fault: ${finding.message}`,
    evidence: [{ object: storageClass, at: finding.at }],
    next: [{ text: RECREATE_CLASS }],
  };
}

export function missingDriver(pending: PendingClaim): PendingCause | undefined {
  const { claim, binding, provisioner, events, lookup } = pending;
  if (!provisioner || !isCsiDriver(provisioner, lookup)) return undefined;
  const failure = currentFailure(pending);
  // A driver that answers is installed, and only a complaint about topology comes from its node plugin.
  if (failure && !/topology|CSINode/i.test(failure.message)) return undefined;
  const isRunning = events.some(({ reason }) => reason === 'Provisioning');
  if (isRunning && !failure) return undefined;
  const missing =
    driverMissingEverywhere(provisioner, lookup) ??
    driverMissingOn(annotation(claim, SELECTED_NODE).string, provisioner, lookup);
  if (!missing) return undefined;
  const written = binding.storageClass?.root.get('provisioner').string;
  const migrated = written && written !== provisioner ? `, which does the work of ${truncate(written)}` : '';
  return {
    ...missing,
    headline: missing.headline.replace(/^The/, 'the'),
    cause: `The claim waits for the driver ${truncate(provisioner)}${migrated}. ${missing.cause}`,
    evidence: [
      ...handedOver(pending),
      evidenceAt(binding.storageClass, 'provisioner'),
      failure && messageOf(failure),
      ...(missing.evidence ?? []),
    ],
  };
}

function currentFailure({ events, binding: { storageClass } }: PendingClaim): ClusterEvent | undefined {
  const latest = events.find(({ reason }) => reason === 'ProvisioningFailed' || reason === 'ProvisioningSucceeded');
  if (latest?.reason !== 'ProvisioningFailed' || /^storageclass\.storage\.k8s\.io ".*" not found/.test(latest.message))
    return undefined;
  // A class is corrected by replacing it, so an older error is about the class before.
  return isOlder(latest, storageClass?.root.at('metadata.creationTimestamp')) ? undefined : latest;
}

export function failedProvisioning(pending: PendingClaim): PendingCause | undefined {
  const failure = currentFailure(pending);
  if (!failure) return undefined;
  const { code, detail } = readMessage(
    failure.message.replace(/^failed to provision volume with StorageClass \S+: /i, ''),
  );
  const known =
    BY_MESSAGE.find(([pattern]) => pattern.test(failure.message))?.[1] ??
    meaningOfWords(detail, 'provision') ??
    (code && BY_CODE[code]);
  const { meaning, advice } = known ?? { meaning: 'the provisioner reports an error', advice: READ_LOG };
  return {
    rule: provisioningFailed,
    state: 'stuck',
    headline: `provisioning failed: ${meaning}`,
    cause: `Provisioning failed: ${meaning}${codeLabel(code)}.${quoteMessage(detail)}`,
    evidence: [messageOf(failure), ...handedOver(pending)],
    next: [{ text: advice }],
  };
}

function notPickedUp(pending: PendingClaim, provisioner: string, waiting: ClusterEvent): PendingCause {
  return {
    state: 'stuck',
    headline: `${provisioner} has not picked it up`,
    cause: `Kubernetes has waited more than ${PATIENCE_SECONDS / 60} minutes for the provisioner ${provisioner}, and no Event shows that it has seen the claim. It may not be installed or running, may lack the right to read claims, or may be misspelt in the class.`,
    evidence: [...handedOver(pending), messageOf(waiting)],
    next: [
      {
        text: `Check that the controller pod of ${provisioner} is running, and read its log.`,
        command: 'kubectl get deployment,statefulset --all-namespaces',
      },
    ],
  };
}

export function waitingForProvisioner(pending: PendingClaim): PendingCause | undefined {
  const { claim, provisioner, events } = pending;
  if (!provisioner) return undefined;
  const name = truncate(provisioner);
  const started = events.find(({ reason }) => reason === 'Provisioning');
  const waiting = events.find(({ reason }) => reason === 'ExternalProvisioning');
  if (waiting && !started && waiting.repeatedFor >= PATIENCE_SECONDS) return notPickedUp(pending, name, waiting);
  const unseen = waiting ? ' No Event shows that it has seen the claim, so it may not be installed or running.' : '';
  const progress = started ? ' It has started on it.' : unseen;
  return {
    state: 'waiting',
    headline: `waiting for ${name} to provision a volume`,
    cause: `Kubernetes has handed the claim to the provisioner ${name}, which has provisioned no volume yet.${progress}`,
    evidence: [...handedOver(pending), ...[started ?? waiting ?? []].flat().map(messageOf)],
    next: [
      events.length > 0
        ? {
            text: `If this lasts, check that the controller pod of ${name} is running, and read its log.`,
            command: isPrinted(claim) ? fetchEvidence(claim.namespace) : undefined,
          }
        : {
            text: "If this lasts, the claim's Events say why. Fetch them, and explain the output.",
            command: fetchEvidence(claim.namespace),
          },
    ],
  };
}
