// A live cluster as the earlier state that edits are compared with.
import type { ClusterDump } from '../protocol';
import { filesBaseline, kindsNotRead, SourceFile, type Baseline, type Workspace } from '../service';
import { CLUSTER_URI, ClusterError, NAMESPACE_NAME } from './cluster';

/** The namespaces in which the files have storage or workloads. */
export function namespacesIn(workspace: Workspace): string[] {
  const names = [...workspace.objects()].flatMap(({ role, namespace }) =>
    (role === 'storage' || role === 'workload') && namespace ? namespace : [],
  );
  return [...new Set(names)].filter((name) => NAMESPACE_NAME.test(name));
}

/** An object whose kind or namespace was not read would pass for a new one, so its file is named as not checked. */
export function clusterBaseline(workspace: Workspace, { label, namespaces, text }: ClusterDump): Baseline {
  const forbidden = kindsNotRead(new SourceFile(text)).flatMap(({ resource, reason }) =>
    reason === 'forbidden' ? (resource.split('.')[0] ?? '') : [],
  );
  if (forbidden.includes('persistentvolumeclaims'))
    throw new ClusterError(`Edits cannot be compared with ${label}: this user may not list all of its claims.`);
  const causes = new Map<string, string>();
  for (const { kind, role, namespace, chunk } of workspace.objects()) {
    const isElsewhere = namespace && namespaces !== 'all' && !namespaces.includes(namespace);
    if (isElsewhere && (role === 'storage' || kind === 'StatefulSet'))
      causes.set(chunk.uri, `the namespace ${namespace} was not read`);
    const resource = forbidden.find((name) => [`${kind.toLowerCase()}s`, `${kind.toLowerCase()}es`].includes(name));
    if (resource) causes.set(chunk.uri, `${resource} were not read, since this user may not list them`);
  }
  const unread = [...causes].map(([uri, cause]) => ({ uri, cause }));
  return { ...filesBaseline(workspace, label, CLUSTER_URI, [{ uri: CLUSTER_URI, text }], []), unread };
}
