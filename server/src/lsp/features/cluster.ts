// The requests behind the commands that read a live cluster. Nothing here runs unless the client asks for it.
import { LSPErrorCodes, ResponseError, type CancellationToken } from 'vscode-languageserver';
import { ClusterError, GROUPS_FOR, type ClusterReader } from '../../project/cluster';
import { withClusterSettings } from '../../service';
import type { Session } from '../session';

export function registerCluster(session: Session): void {
  async function reading<T>(
    token: CancellationToken,
    read: (reader: ClusterReader, signal: AbortSignal) => Promise<T>,
  ): Promise<T> {
    const cancelled = new AbortController();
    token.onCancellationRequested(() => cancelled.abort());
    try {
      const { cluster } = session.platform;
      if (!cluster) throw new ClusterError('A cluster is read with kubectl, which cannot run in a browser.');
      return await read(cluster, cancelled.signal);
    } catch (error) {
      throw error instanceof ClusterError ? new ResponseError(LSPErrorCodes.RequestFailed, error.message) : error;
    }
  }

  session.onRequest('kubestow/clusterContexts', 'listing the contexts', (_, token) =>
    reading(token, (reader, signal) => reader.contexts(signal)),
  );
  session.onRequest('kubestow/clusterNamespaces', 'listing the namespaces', ({ context }, token) =>
    reading(token, (reader, signal) => reader.namespaces({ context }, signal)),
  );
  session.onRequest('kubestow/readCluster', 'reading the cluster', ({ context, namespace, purpose }, token) => {
    const namespaces = namespace === undefined ? 'all' : [namespace];
    return reading(token, (reader, signal) =>
      reader.read({ context, namespaces, groups: GROUPS_FOR[purpose] }, { signal }),
    );
  });
  session.onNotification('kubestow/clusterBaseline', ({ dump }) => {
    session.clusterBaseline = dump;
    session.refresh();
  });
  session.onRequest('kubestow/clusterSettings', 'writing the configuration', ({ configuration, dump }) =>
    withClusterSettings(configuration, dump.text, dump.version),
  );
}
