// Two clusters that share their apps, for the picture of the Storage view.
import { fluxKustomization } from '../../test/builds/support.ts';
import { resource } from '../../test/inventory/support.ts';
import { deployment, documents, pvc, sc } from '../../test/support/storage.ts';

const shop = { namespace: 'shop' };
const wiki = { namespace: 'wiki' };
const database = resource(
  'postgresql.cnpg.io/v1',
  'Cluster',
  { name: 'orders', ...shop },
  {
    instances: 1,
    storage: { size: '20Gi', storageClass: 'fast' },
  },
);
const nightly = resource(
  'postgresql.cnpg.io/v1',
  'ScheduledBackup',
  { name: 'nightly', ...shop },
  {
    schedule: '0 0 2 * * *',
    cluster: { name: 'orders' },
  },
);
const apps = (overlay) => fluxKustomization('apps', { path: `./apps/${overlay}`, prune: true });
const patched = 'resources: [../base]\npatches:\n  - path: size.yaml\n';
const sizePatch = (size) =>
  `apiVersion: v1\nkind: PersistentVolumeClaim\nmetadata:\n  name: uploads\n  namespace: shop\nspec:\n  resources:\n    requests:\n      storage: ${size}\n`;

export const FLEET = {
  'apps/base/uploads.yaml': pvc('uploads', { storageClassName: 'fast', metadata: shop }),
  'apps/base/kustomization.yaml': 'resources: [uploads.yaml, rest.yaml]\n',
  'apps/base/rest.yaml': documents(
    deployment('web', 'uploads', { metadata: shop, strategy: { type: 'Recreate' } }),
    database,
    nightly,
    pvc('pages', { size: '5Gi', storageClassName: 'durable', metadata: wiki }),
    sc('fast'),
    sc('durable', { reclaimPolicy: 'Retain' }),
  ),
  'apps/prod/kustomization.yaml': patched,
  'apps/prod/size.yaml': sizePatch('500Gi'),
  'apps/staging/kustomization.yaml': patched,
  'apps/staging/size.yaml': sizePatch('10Gi'),
  'clusters/prod/apps.yaml': apps('prod'),
  'clusters/staging/apps.yaml': apps('staging'),
  '.archive/forum.yaml': pvc('forum', { size: '50Gi' }),
};
