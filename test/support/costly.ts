// Projects that take far more memory than the size of their files foretells. Each gives its files by path.
import { parse } from 'yaml';
import { times } from './lists';
import { storageClass } from './manifests';
import { documents, kustomization, pvc } from './storage';

const labels = (count) => Object.fromEntries(times(count, (index) => [`k${index}`, 'v']));
const claims = (count, own) => documents(times(count, (index) => pvc(`data-${index}`, { metadata: { labels: own } })));

export const SMALL_BUT_COSTLY = {
  'overlays that add many labels': () => ({
    'base/all.yaml': claims(200, { app: 'a' }),
    'base/kustomization.yaml': kustomization({ resources: ['all.yaml'] }),
    ...Object.fromEntries(
      times(40, (index) => [
        `${index}/kustomization.yaml`,
        kustomization({ resources: ['../base'], commonLabels: labels(200) }),
      ]),
    ),
  }),
  'findings by the thousand': () =>
    Object.fromEntries(
      times(40, (file) => [`${file}.yaml`, storageClass(times(4000, (at) => `k${at}: v\n`).join(''))]),
    ),
  'findings by the thousand in JSON': () =>
    Object.fromEntries(
      times(25, (file) => [`${file}.json`, JSON.stringify({ ...parse(storageClass()), ...labels(4000) })]),
    ),
};
