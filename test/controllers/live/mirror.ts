// A copy of the cluster's objects that watches keep up to date. Polling for every scenario would swamp the server.
import { spawn } from 'node:child_process';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { clusterTools } from '../../../scripts/lib/cluster.mjs';

const RESOURCES = {
  Namespace: ['/api/v1', 'namespaces'],
  PersistentVolumeClaim: ['/api/v1', 'persistentvolumeclaims'],
  PersistentVolume: ['/api/v1', 'persistentvolumes'],
  Pod: ['/api/v1', 'pods'],
  StatefulSet: ['/apis/apps/v1', 'statefulsets'],
  GitRepository: ['/apis/source.toolkit.fluxcd.io/v1', 'gitrepositories'],
  Kustomization: ['/apis/kustomize.toolkit.fluxcd.io/v1', 'kustomizations'],
  HelmRelease: ['/apis/helm.toolkit.fluxcd.io/v2', 'helmreleases'],
  Application: ['/apis/argoproj.io/v1alpha1', 'applications'],
  ApplicationSet: ['/apis/argoproj.io/v1alpha1', 'applicationsets'],
};

export function apiPathOf({ kind, metadata: { namespace, name } }) {
  const [group, plural] = RESOURCES[kind];
  return [group, ...(namespace ? ['namespaces', namespace] : []), plural, name].join('/');
}

/** The end of a name that tells its run, such as `run17` in `shop-run17`. */
const RUN_SUFFIX = /\brun\d+\b/;
const runOf = ({ metadata: { namespace, name } }) => RUN_SUFFIX.exec(`${namespace} ${name}`)?.[0];

/** `onChange` gets each object that is added or changed. */
export function mirrorCluster(cluster, ownKinds, onChange) {
  const objectsByRun = new Map();
  let failure;
  const kinds = ['Namespace', 'PersistentVolumeClaim', 'PersistentVolume', 'Pod', 'StatefulSet', ...ownKinds];
  const watches = kinds.map((kind) => {
    const path = `${RESOURCES[kind].join('/')}?watch=true&resourceVersion=0&timeoutSeconds=36000`;
    const args = [`--kubeconfig=${cluster.kubeconfig}`, 'get', '--raw', path];
    const watch = spawn(join(clusterTools(), 'kubectl'), args, { stdio: ['ignore', 'pipe', 'inherit'] });
    watch.on('exit', () => (failure = new Error(`The watch of ${kind} has ended.`)));
    createInterface({ input: watch.stdout }).on('line', (line) => {
      const { type, object } = JSON.parse(line);
      const objects = objectsByRun.get(runOf(object)) ?? new Map();
      objectsByRun.set(runOf(object), objects);
      if (type === 'DELETED') {
        objects.delete(object.metadata.uid);
      } else {
        objects.set(object.metadata.uid, object);
        onChange(object);
      }
    });
    return watch;
  });

  function objectsOf(run, ...wanted) {
    if (failure) throw failure;
    const objects = [...(objectsByRun.get(run)?.values() ?? [])];
    return wanted.length > 0 ? objects.filter(({ kind }) => wanted.includes(kind)) : objects;
  }
  return { objectsOf, stop: () => watches.forEach((watch) => watch.kill()) };
}
