// Workspaces that are hard to index without a pause. Each gives its files by path; the first is the one that is removed.
import { parse } from 'yaml';
import { listOf } from '../support/manifests';
import { asDocuments, objectAt, objects } from './objects';
import { times } from '../support/lists';

const lines = (count, line) => `${times(count, line).join('\n')}\n`;

const property = (index) =>
  `      field${index}:\n        description: A line of text that goes on\n          into another, about accessModes.\n        type: string`;
const definition = () =>
  `apiVersion: apiextensions.k8s.io/v1\nkind: CustomResourceDefinition\nmetadata:\n  name: team-things\nspec:\n  schema:\n    properties:\n${lines(10_000, property)}`;

export const chart = (index) =>
  objectAt(2 * index).replace(
    '  labels:\n',
    `  labels:\n${lines(30 + (index % 100), (line) => `    {{- if .Values.l${line} }}\n    l${line}: {{ .Values.l${line} }}\n    {{- end }}`)}`,
  );

const kustomization = (resources, rest = '') => `resources:\n${resources.map((path) => `- ${path}\n`).join('')}${rest}`;

function kustomized(apps) {
  const names = times(20, (index) => `${index}.yaml`);
  const app = (at) => [
    [`app-${at}/base/kustomization.yaml`, kustomization(names)],
    [`app-${at}/prod/kustomization.yaml`, kustomization(['../base'], 'patches:\n- path: patch.yaml\n')],
    [`app-${at}/prod/patch.yaml`, objectAt(20 * at)],
    ...names.map((name, index) => [`app-${at}/base/${name}`, objectAt(20 * at + index)]),
  ];
  return [
    [
      'kustomization.yaml',
      kustomization(
        times(apps, (at) => `app-${at}/prod`),
        'namespace: team-a\n',
      ),
    ],
    ...times(apps, app).flat(),
  ];
}

export const LAYOUTS = {
  'A List of 20,000': () => [['dump.yaml', listOf(objects(20_000))]],
  'A List of 100,000, with CRLF': () => [['dump.yaml', listOf(objects(100_000)).replaceAll('\n', '\r\n')]],
  '20,000 documents in a file': () => [['dump.yaml', asDocuments(20_000)]],
  'A List of 5,000 that share an anchor': () => [
    ['dump.yaml', listOf(objects(5000)).replaceAll('gp3', '*class').replace('*class', '&class gp3')],
  ],
  'A List of 5,000 as one line of JSON': () => [
    ['dump.json', JSON.stringify({ apiVersion: 'v1', kind: 'List', items: objects(5000).map((text) => parse(text)) })],
  ],
  '5 CRDs of a megabyte': () => times(5, (index) => [`crd-${index}.yaml`, definition()]),
  '50 MB with no storage': () => [['data.yaml', lines(2_000_000, (index) => `team-${index}: some value`)]],
  '500 Helm templates': () => times(500, (index) => [`templates/${index}.yaml`, chart(index)]),
  '10,000 files in one folder': () => times(10_000, (index) => [`${index}.yaml`, objectAt(index)]),
  '10,000 files under 1,000 kustomizations': () => kustomized(500),
};
