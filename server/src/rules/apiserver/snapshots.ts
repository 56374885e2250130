// The rules that the v1 snapshot CRDs add to their schemas. v1beta1 had none of them.
import { apiServerCheck, type Validator } from './validator';

const hasRules = ({ object }: Validator): boolean => object.apiVersion !== 'snapshot.storage.k8s.io/v1beta1';

export const snapshot = apiServerCheck(['VolumeSnapshot'], (root, demand) => {
  if (!hasRules(demand)) return;
  const className = root.at('spec.volumeSnapshotClassName');
  demand.exactlyOne(root.at('spec.source'), ['persistentVolumeClaimName', 'volumeSnapshotContentName']);
  if (className.present) demand.required(className, '. Leave it out to use the default class');
});

export const snapshotContent = apiServerCheck(['VolumeSnapshotContent'], (root, demand) => {
  demand.between(root.at('status.restoreSize'), 0);
  if (!hasRules(demand)) return;
  const reference = root.at('spec.volumeSnapshotRef');
  demand.exactlyOne(root.at('spec.source'), ['volumeHandle', 'snapshotHandle']);
  for (const part of [reference.get('name'), reference.get('namespace')]) {
    if (reference.present && part.absent) demand.required(part);
  }
});
