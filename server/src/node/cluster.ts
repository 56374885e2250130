// Reads the storage of a live cluster with `kubectl get`, one kind at a time, so that each refusal belongs to one kind.
import {
  ClusterError,
  NAMESPACE_NAME,
  type ClusterAccess,
  type ClusterProgress,
  type ClusterReader,
  type ClusterRequest,
  type KindGroup,
} from '../project/cluster';
import type { ClusterDump } from '../protocol';
import { LIMITS, notReadComment, withinNamespaces, type KindNotRead } from '../service';
import { KubectlFailed, runKubectl, TOO_MUCH } from './kubectl';

interface Resource {
  readonly name: string;
  readonly groups: readonly KindGroup[];
  /** `everywhere` is for objects that lie in a driver's namespace and serve all others. */
  readonly scope: 'namespace' | 'cluster' | 'everywhere';
}

/** All that is ever read. Secrets and ConfigMaps are not among them. */
const RESOURCES: readonly Resource[] = [
  { name: 'persistentvolumeclaims', groups: ['volumes'], scope: 'namespace' },
  { name: 'persistentvolumes', groups: ['volumes'], scope: 'cluster' },
  { name: 'storageclasses.storage.k8s.io', groups: ['classes'], scope: 'cluster' },
  { name: 'csidrivers.storage.k8s.io', groups: ['volumes'], scope: 'cluster' },
  { name: 'volumeattributesclasses.storage.k8s.io', groups: ['volumes'], scope: 'cluster' },
  { name: 'volumesnapshots.snapshot.storage.k8s.io', groups: ['volumes'], scope: 'namespace' },
  { name: 'volumesnapshotcontents.snapshot.storage.k8s.io', groups: ['volumes'], scope: 'cluster' },
  { name: 'volumesnapshotclasses.snapshot.storage.k8s.io', groups: ['volumes'], scope: 'cluster' },
  { name: 'statefulsets.apps', groups: ['workloads', 'status'], scope: 'namespace' },
  { name: 'deployments.apps', groups: ['workloads'], scope: 'namespace' },
  { name: 'daemonsets.apps', groups: ['workloads'], scope: 'namespace' },
  { name: 'cronjobs.batch', groups: ['workloads'], scope: 'namespace' },
  { name: 'pods', groups: ['pods'], scope: 'namespace' },
  { name: 'volumeattachments.storage.k8s.io', groups: ['status'], scope: 'cluster' },
  { name: 'events', groups: ['status'], scope: 'namespace' },
  { name: 'resourcequotas', groups: ['status'], scope: 'namespace' },
  { name: 'nodes', groups: ['status'], scope: 'cluster' },
  { name: 'csinodes.storage.k8s.io', groups: ['status'], scope: 'cluster' },
  { name: 'csistoragecapacities.storage.k8s.io', groups: ['status'], scope: 'everywhere' },
];

const SECONDS_TO_CONNECT = 8;
const SECONDS_TO_LIST = 120;
const CALLS_AT_ONCE = 4;
/** With more namespaces than this, one call for all takes the place of one for each. */
const MAX_NAMED_NAMESPACES = 20;

interface Call {
  readonly resource: string;
  readonly args: readonly string[];
}

const linesOf = (output: string): string[] => output.split(/\r?\n/).filter(Boolean);

async function contextOf(access: ClusterAccess, signal?: AbortSignal): Promise<{ context: string; namespace: string }> {
  const fields = '{.current-context}{"\\n"}{.contexts[0].context.namespace}';
  const options = { ...access, signal, seconds: SECONDS_TO_CONNECT };
  const [context = '', namespace = 'default'] = linesOf(
    await runKubectl('config', ['view', '--minify', `--output=jsonpath=${fields}`], options),
  );
  return { context, namespace };
}

/** This is the first request, so it is the one that meets a dead server or an expired login. */
async function versionOf(access: ClusterAccess, signal?: AbortSignal): Promise<string> {
  const answer = await runKubectl('get', ['--raw=/version'], { ...access, signal, seconds: SECONDS_TO_CONNECT });
  const version = /"gitVersion":\s*"v(\d+\.\d+)/.exec(answer)?.[1];
  if (!version) throw new ClusterError('The server that the context names does not answer as Kubernetes does.');
  return version;
}

function callsFor({ name, scope }: Resource, namespaces: readonly string[] | 'all'): Call[] {
  const call = (...flags: string[]): Call => ({ resource: name, args: [name, ...flags, '--output=yaml'] });
  if (scope === 'cluster') return [call()];
  if (scope === 'everywhere' || namespaces === 'all') return [call('--all-namespaces')];
  return namespaces.map((namespace) => call(`--namespace=${namespace}`));
}

function reasonNotRead(error: unknown): KindNotRead['reason'] {
  const said = error instanceof KubectlFailed ? error.message : '';
  if (said.includes('(Forbidden)')) return 'forbidden';
  if (/doesn't have a resource type|could not find the requested resource/.test(said)) return 'not installed';
  throw error;
}

/** The outputs, in the order of the calls. The first failure stops the others. */
async function runAll(
  calls: readonly Call[],
  access: ClusterAccess,
  progress: ClusterProgress,
): Promise<(string | KindNotRead)[]> {
  const failed = new AbortController();
  const signal = AbortSignal.any([failed.signal, ...(progress.signal ? [progress.signal] : [])]);
  const outputs: (string | KindNotRead)[] = [];
  const queue = calls.entries();
  let done = 0;
  const work = async (): Promise<void> => {
    for (const [index, { resource, args }] of queue) {
      const running = runKubectl('get', args, { ...access, signal, seconds: SECONDS_TO_LIST });
      outputs[index] = await running.catch((error: unknown) => ({ resource, reason: reasonNotRead(error) }));
      progress.onProgress?.(++done, calls.length);
    }
  };
  await Promise.all(Array.from({ length: CALLS_AT_ONCE }, work)).finally(() => failed.abort());
  return outputs;
}

function namespacesToRead(wanted: ClusterRequest['namespaces'], own: string): readonly string[] | 'all' {
  if (wanted === 'all') return wanted;
  const names = [...new Set(wanted.map((name) => name || own))];
  const invalid = names.find((name) => !NAMESPACE_NAME.test(name));
  if (invalid !== undefined) throw new ClusterError(`${JSON.stringify(invalid)} cannot be the name of a namespace.`);
  return names.length > MAX_NAMED_NAMESPACES ? 'all' : names;
}

async function read(request: ClusterRequest, progress: ClusterProgress): Promise<ClusterDump> {
  const { context, namespace } = await contextOf(request, progress.signal);
  const namespaces = namespacesToRead(request.namespaces, namespace);
  // The context is named from here on, so that a switch in another terminal cannot mix two clusters.
  const access = { context, kubeconfig: request.kubeconfig };
  const version = await versionOf(access, progress.signal);
  const resources = RESOURCES.filter(({ groups }) => groups.some((group) => request.groups.includes(group)));
  const outputs = await runAll(
    resources.flatMap((resource) => callsFor(resource, namespaces)),
    access,
    progress,
  );
  const lists = outputs.filter((output) => typeof output === 'string');
  const gaps = new Set(outputs.filter((output) => typeof output !== 'string').map(notReadComment));
  const scope = namespaces === 'all' ? 'all namespaces' : `namespace ${namespaces.join(', ')}`;
  const label = `${context}, ${scope}`;
  if (lists.length === 0)
    throw new ClusterError(`Nothing was read from ${label}: this user may list none of the kinds.`);
  if (lists.reduce((size, list) => size + list.length, 0) > LIMITS.fileSize) throw new ClusterError(TOO_MUCH);

  const heading = `# Read from ${label} (Kubernetes ${version}) at ${new Date().toISOString().slice(0, 19)}Z`;
  const filled = lists.filter((list) => !/^items: \[\]/m.test(list));
  const body = (filled.length > 0 ? filled : lists.slice(0, 1)).join('---\n');
  const text = [heading, ...gaps, namespaces === 'all' ? body : withinNamespaces(body, namespaces)].join('\n');
  return { label, version, namespaces, text };
}

async function contexts(signal: AbortSignal): Promise<string[]> {
  const fields = '{.current-context}{"\\n"}{range .contexts[*]}{.name}{"\\n"}{end}';
  const output = await runKubectl('config', ['view', `--output=jsonpath=${fields}`], {
    signal,
    seconds: SECONDS_TO_CONNECT,
  });
  return [...new Set(linesOf(output))];
}

async function namespaces(access: ClusterAccess, signal: AbortSignal): Promise<string[]> {
  const { namespace } = await contextOf(access, signal);
  await versionOf(access, signal);
  const [output] = await runAll([{ resource: 'namespaces', args: ['namespaces', '--output=name'] }], access, {
    signal,
  });
  // A user who may not list namespaces can still read their own.
  const others = typeof output === 'string' ? linesOf(output).map((line) => line.replace('namespace/', '')) : [];
  return [...new Set([namespace, ...others])];
}

export const kubectlReader: ClusterReader = { contexts, namespaces, read };
