// A program from a Flux build, with config values in every kind of place, an alias and a Release.
import { fluxKustomization, helmRelease, helmRepository, manifest } from '../../pulumi/gitops';
import { documents, pvc } from '../../support/storage';

const AWKWARD = '100% `{a}` "b" \\ $$c';
const TEXT = '100% `{a}` "b" \\ $c';

const objects = (value) => [
  ['v1', 'ConfigMap', 'urls', { data: { plain: value.mixed, hidden: value.hiddenMixed } }],
  ['example.com/v1', 'Widget', 'widget', { spec: { count: value.count, site: value.site, tokens: [value.hidden] } }],
  [
    'v1',
    'Pod',
    'job',
    {
      spec: {
        priority: value.count,
        hostNetwork: value.flag,
        hostname: value.hidden,
        containers: [{ name: 'a', args: [value.site, value.hiddenMixed] }],
      },
    },
  ],
];

const WRITTEN = {
  site: '${SITE:=north}',
  count: '${COUNT:=3}',
  flag: '${FLAG:=true}',
  hidden: '${TOKEN}',
  mixed: `${AWKWARD} \${SITE:=north}`,
  hiddenMixed: `${AWKWARD} \${TOKEN}`,
};
const SENT = {
  site: 'north',
  count: 3,
  flag: true,
  hidden: 'secret(hidden)',
  mixed: `${TEXT} north`,
  hiddenMixed: `secret(${TEXT} hidden)`,
};

const values = (value) => ({ persistence: { enabled: true, size: 1.5 }, hosts: [value.site], token: value.hidden });

/** `expected` has the inputs of each resource by its object's name, without `apiVersion`, `kind` and `metadata`. */
export function deployedBatch(hasRelease) {
  const release = [
    helmRelease('wiki', { timeout: '10m', values: values(WRITTEN) }),
    helmRepository('https://charts.example.com'),
  ];
  const text = documents(
    objects(WRITTEN).map(([apiVersion, kind, name, body]) => manifest(apiVersion, kind, { name }, body)),
    pvc('data', { size: '${SIZE:=1Gi}' }),
    hasRelease ? release : [],
  );
  const postBuild = { substituteFrom: [{ kind: 'Secret', name: 'elsewhere' }] };
  const wiki = {
    name: 'wiki',
    namespace: 'shop',
    chart: 'wiki',
    version: '1.0.0',
    repositoryOpts: { repo: 'https://charts.example.com' },
    timeout: 600,
    values: values(SENT),
  };
  return {
    label: 'deployed',
    sources: [{ name: 'app/all.yaml', text }],
    options: {
      all: true,
      gitops: 'drop',
      beside: { 'ks.yaml': fluxKustomization('shop', './app', { targetNamespace: 'shop', postBuild }) },
    },
    expected: {
      ...Object.fromEntries(objects(SENT).map(([, , name, body]) => [name, body])),
      data: { spec: { accessModes: ['ReadWriteOnce'], resources: { requests: { storage: '1Gi' } } } },
      ...(hasRelease && { wiki }),
    },
  };
}
