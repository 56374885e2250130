// Tells when the controllers have done all that they will do about a commit.
import { setTimeout as sleep } from 'node:timers/promises';

const PATIENCE = 10 * 60_000;
const QUIET = 10_000;

export async function until(read, describe = () => `never true: ${read}`) {
  for (const deadline = Date.now() + PATIENCE; Date.now() < deadline; await sleep(250)) {
    const value = await read();
    if (value) return value;
  }
  throw new Error(describe());
}

const readiness = ({ metadata, status }) =>
  status?.conditions?.find(
    ({ type, observedGeneration }) => type === 'Ready' && observedGeneration === metadata.generation,
  );

function kustomizationState(object, commit) {
  const ready = readiness(object);
  if (object.spec.suspend) return 'done';
  if (ready?.status === 'True') return object.status.lastAppliedRevision?.endsWith(commit) ? 'done' : 'busy';
  return ready?.status === 'False' && object.status.lastAttemptedRevision?.endsWith(commit) ? 'failed' : 'busy';
}

function releaseState(object) {
  const ready = readiness(object);
  if (object.spec.suspend || ready?.status === 'True') return 'done';
  return object.status?.conditions?.some(({ type }) => type === 'Stalled') && ready ? 'failed' : 'busy';
}

function applicationState({ metadata, spec, status, operation }, commit) {
  const { sync, operationState, conditions = [] } = status ?? {};
  const isCompared = JSON.stringify(sync?.comparedTo?.source) === JSON.stringify(spec.source);
  if (metadata.annotations?.['argocd.argoproj.io/refresh'] || !isCompared) return 'busy';
  if (operation) return operationState?.retryCount > 0 ? 'failed' : 'busy';
  if (conditions.some(({ type }) => type === 'ComparisonError')) return 'failed';
  if (!spec.source.chart && sync.revision !== commit) return 'busy';
  return operationState?.phase === 'Failed' ? 'failed' : 'done';
}

const doneIf = (isDone) => (isDone ? 'done' : 'busy');

const STATES = {
  GitRepository: ({ status }, commit) => doneIf(status?.artifact?.revision.endsWith(commit)),
  Kustomization: kustomizationState,
  HelmRelease: releaseState,
  Application: applicationState,
  ApplicationSet: ({ metadata, status }) =>
    doneIf(status?.conditions && !metadata.annotations?.['argocd.argoproj.io/application-set-refresh']),
  StatefulSet: ({ metadata, spec, status }) =>
    doneIf(status.observedGeneration === metadata.generation && status.replicas === spec.replicas),
};

/** `busy`, `done` or `failed`. */
export function stateOf(object, commit) {
  if (!object.metadata.deletionTimestamp) return STATES[object.kind]?.(object, commit) ?? 'done';
  // A claim stays Terminating for as long as a pod has it.
  return doneIf(object.kind === 'PersistentVolumeClaim');
}

/** Waits until none of the objects is busy, and none has come, gone or been edited for some seconds. */
export async function settled(readObjects, commit) {
  let lastSeen;
  let changedAt;
  const busy = () => readObjects().filter((object) => stateOf(object, commit) === 'busy');
  // The generation of an Application also counts the changes of its status.
  const versionOf = ({ kind, metadata, spec }) => [metadata.uid, kind === 'Application' ? spec : metadata.generation];
  await until(
    () => {
      const seen = JSON.stringify(
        readObjects().map((object) => [versionOf(object), stateOf(object, commit) === 'done']),
      );
      if (seen !== lastSeen) changedAt = Date.now();
      lastSeen = seen;
      return Date.now() - changedAt > QUIET && busy().length === 0;
    },
    () => `Still busy: ${JSON.stringify(busy().map(({ kind, metadata, status }) => [kind, metadata.name, status]))}`,
  );
}
