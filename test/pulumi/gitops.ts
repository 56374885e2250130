// Resources of Flux and Argo CD, as YAML.
import { stringify } from 'yaml';

export const manifest = (apiVersion, kind, metadata, body) => stringify({ apiVersion, kind, metadata, ...body });

export const fluxKustomization = (name, path, spec = {}) =>
  manifest(
    'kustomize.toolkit.fluxcd.io/v1',
    'Kustomization',
    { name, namespace: 'flux-system' },
    {
      spec: { path, prune: true, sourceRef: { kind: 'GitRepository', name: 'flux-system' }, ...spec },
    },
  );

export const application = (name, source, namespace) =>
  manifest(
    'argoproj.io/v1alpha1',
    'Application',
    { name, namespace: 'argocd' },
    {
      spec: { source: { repoURL: 'https://git.example.com/shop.git', ...source }, destination: { namespace } },
    },
  );

export const helmRepository = (url, spec = {}) =>
  manifest('source.toolkit.fluxcd.io/v1', 'HelmRepository', { name: 'charts' }, { spec: { url, ...spec } });

export const helmRelease = (name, spec = {}, metadata = {}) =>
  manifest(
    'helm.toolkit.fluxcd.io/v2',
    'HelmRelease',
    { name, ...metadata },
    {
      spec: {
        chart: { spec: { chart: 'wiki', version: '1.0.0', sourceRef: { kind: 'HelmRepository', name: 'charts' } } },
        ...spec,
      },
    },
  );
