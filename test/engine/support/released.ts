// A repository under Flux and Argo CD, and the programs that release 0.1.0 wrote for it.
import { readFileSync } from 'node:fs';
import { application, fluxKustomization, helmRelease, helmRepository, manifest } from '../../pulumi/gitops';
import { documents, kustomization, pvc } from '../../support/storage';

/** The output of `kubestow convert . --to LANGUAGE --all --namespace LANGUAGE`. */
export const releasedProgram = (language) =>
  readFileSync(new URL(`../../data/released/programs/${language}.txt`, import.meta.url), 'utf8');

/** Everything is deployed to `namespace`, which no claim's own file names. */
export function repositoryFor(namespace, chartsUrl) {
  const moved = (text) => text.replace(/namespace: (?:flux-system|argocd)/, `namespace: ${namespace}`);
  const values = { title: 'a', persistence: { enabled: false } };
  return {
    'ks.yaml': moved(fluxKustomization('shop', './shop', { targetNamespace: namespace })),
    'shop/kustomization.yaml': kustomization({ resources: ['claim.yaml', 'wiki.yaml'] }),
    'shop/claim.yaml': pvc('orders', { storageClassName: 'growing', volumeName: '' }),
    'shop/wiki.yaml': documents(helmRelease('wiki', { values }), helmRepository(chartsUrl)),
    'application.yaml': moved(application('logs', { path: 'logs' }, namespace)),
    'logs/claim.yaml': pvc('logs', { storageClassName: 'growing' }),
  };
}

const definition = (group, version, kind, plural) =>
  manifest(
    'apiextensions.k8s.io/v1',
    'CustomResourceDefinition',
    { name: `${plural}.${group}` },
    {
      spec: {
        group,
        scope: 'Namespaced',
        names: { kind, plural },
        versions: [
          {
            name: version,
            served: true,
            storage: true,
            schema: { openAPIV3Schema: { type: 'object', 'x-kubernetes-preserve-unknown-fields': true } },
          },
        ],
      },
    },
  );

/** The kinds alone: no controller acts on them. */
export const GITOPS_DEFINITIONS = documents(
  definition('kustomize.toolkit.fluxcd.io', 'v1', 'Kustomization', 'kustomizations'),
  definition('helm.toolkit.fluxcd.io', 'v2', 'HelmRelease', 'helmreleases'),
  definition('source.toolkit.fluxcd.io', 'v1', 'HelmRepository', 'helmrepositories'),
  definition('argoproj.io', 'v1alpha1', 'Application', 'applications'),
);
