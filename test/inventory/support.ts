import { stringify } from 'yaml';
import { listStorage } from '../../server/src/service';
import { finish } from '../../server/src/text/work';
import { project, uriOf } from '../support/storage';

export const resource = (apiVersion, kind, metadata, spec) => stringify({ apiVersion, kind, metadata, spec });

export function itemsIn(service, uris) {
  const source = { workspace: service.snapshot, diagnose: (uri) => service.diagnose(service.view(uri)) };
  return finish(listStorage(source, uris));
}

export function inventoryOf(files) {
  const service = project(files);
  return { workspace: service.snapshot, items: itemsIn(service, Object.keys(files).map(uriOf)), gaps: [] };
}

export const claimsOf = (files) => inventoryOf(files).items.filter(({ kind }) => kind === 'PersistentVolumeClaim');
