// Releases and operators' resources, and what is listed of them.
import { stringify } from 'yaml';
import { inventoryOf } from '../inventory/support';

/** `values` is YAML, with no indentation of its own. */
export function release(chart, values, { name = 'shop', version = undefined, repository = 'charts', spec = {} } = {}) {
  const head = stringify({
    apiVersion: 'helm.toolkit.fluxcd.io/v2',
    kind: 'HelmRelease',
    metadata: { name, namespace: 'apps' },
    spec: {
      chart: chart && { spec: { chart, version, sourceRef: { kind: 'HelmRepository', name: repository } } },
      ...spec,
    },
  });
  return `${head}  values:\n${values.trimEnd().replace(/^/gm, '    ')}\n`;
}

export const resource = (apiVersion, kind, spec, name = 'db') =>
  `apiVersion: ${apiVersion}\nkind: ${kind}\nmetadata: {name: ${name}, namespace: apps}\nspec:\n${spec.trimEnd().replace(/^/gm, '  ')}\n`;

export const itemsOf = (files) => inventoryOf(files).items;

/** Each item as `name size class modes users`, with `?` for what is unknown. */
export function listed(files) {
  return itemsOf(typeof files === 'string' ? { 'app.yaml': files } : files).map(({ kind, ...item }) =>
    kind === 'StorageClass'
      ? `class ${item.name}`
      : [item.name, item.size, item.storageClass, item.accessModes, item.usedBy].map((part) => part ?? '?').join(' '),
  );
}
