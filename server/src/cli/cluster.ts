// `--cluster` and its options, for every command that can read a live cluster.
import { Option, type Command } from 'commander';
import { kubectlReader } from '../node/cluster';
import { CLUSTER_URI, ClusterError, type ClusterAccess, GROUPS_FOR, type KindGroup } from '../project/cluster';
import { clusterBaseline, namespacesIn } from '../project/cluster-baseline';
import type { ClusterDump } from '../protocol';
import {
  kindsNotRead,
  parseRelease,
  Service,
  SourceFile,
  type Baseline,
  type Release,
  type Workspace,
} from '../service';
import type { Input, UnreadInput } from './inputs';
import { TerminalProgress } from './progress';
import { EXIT, Failure, note } from './terminal';

export interface ClusterOptions extends ClusterAccess {
  readonly cluster?: boolean;
  readonly namespace?: string;
  readonly allNamespaces?: boolean;
  readonly kubernetesVersion?: Release;
}

export const CLUSTER_NAME = '<cluster>';
const NEED_CLUSTER = ['context', 'namespace', 'allNamespaces', 'kubeconfig'] as const;

/** `about` is the help of `--cluster`, and `conflicts` are the options that cannot go with it. */
export function addClusterOptions(command: Command, about: string, conflicts: string[] = []): Command {
  return command
    .addOption(new Option('--cluster', about).conflicts(conflicts))
    .option('--context <name>', "with --cluster: the kubeconfig's context (default: the current one)")
    .option('-n, --namespace <name>', "with --cluster: the namespace (default: the context's)")
    .addOption(new Option('-A, --all-namespaces', 'with --cluster: every namespace').conflicts('namespace'))
    .option('--kubeconfig <file>', "with --cluster: the kubeconfig (default: kubectl's)")
    .hook('preAction', () => {
      const options = command.opts<ClusterOptions>();
      if (!options.cluster && NEED_CLUSTER.some((name) => options[name] !== undefined))
        throw new Failure('--context, --namespace, --all-namespaces and --kubeconfig need --cluster.');
    });
}

const asFailure = (error: unknown): unknown => (error instanceof ClusterError ? new Failure(error.message) : error);

/** `others` are namespaces to read beside the one that the options choose. */
async function readCluster(
  options: ClusterOptions,
  groups: readonly KindGroup[],
  others: readonly string[] = [],
): Promise<ClusterDump> {
  const { context, kubeconfig, namespace = '', allNamespaces } = options;
  const namespaces = allNamespaces ? 'all' : [namespace, ...others];
  const progress = new TerminalProgress();
  const onProgress = (done: number, total: number): void => progress.show('Reading the cluster', done, total, 'lists');
  try {
    return await kubectlReader.read({ context, kubeconfig, namespaces, groups }, { onProgress });
  } catch (error) {
    throw asFailure(error);
  } finally {
    progress.clear();
  }
}

/** The cluster as the one input of a command, in place of files. */
export async function readClusterInput(
  paths: readonly string[],
  options: ClusterOptions,
  groups: readonly KindGroup[],
): Promise<{ service: Service; inputs: Input[]; unread: UnreadInput[] }> {
  if (paths.length > 0) throw new Failure('--cluster reads the cluster in place of files, so name none.');
  const { text, version } = await readCluster(options, groups);
  const service = new Service();
  service.apply([{ uri: CLUSTER_URI, text }]);
  const file = service.view(CLUSTER_URI, options.kubernetesVersion ?? parseRelease(version));
  return { service, unread: [], inputs: [{ name: CLUSTER_NAME, text, file }] };
}

/** For a command whose output has no place for this. Without the claims, that output is no answer, so the command fails. */
export function noteKindsNotRead(file: SourceFile): void {
  for (const { resource, reason } of kindsNotRead(file)) {
    note(`Not read: ${resource} (${reason}).`);
    if (resource === 'persistentvolumeclaims') process.exitCode = EXIT.usage;
  }
}

/** What is deployed in the namespaces that the files use. */
export async function readClusterBaseline(
  workspace: Workspace,
  options: ClusterOptions,
): Promise<{ baseline: Baseline; release?: Release }> {
  const dump = await readCluster(options, GROUPS_FOR.compare, namespacesIn(workspace));
  noteKindsNotRead(new SourceFile(dump.text));
  try {
    return { baseline: clusterBaseline(workspace, dump), release: parseRelease(dump.version) };
  } catch (error) {
    throw asFailure(error);
  }
}
