// The claims in what `helm template` prints, read without any of Kubestow's code.
import { parseAllDocuments } from 'yaml';

function describe(namespace, name, spec, policy = {}) {
  const deletes = Object.keys(policy).filter((key) => policy[key] === 'Delete');
  const { resources, storageClassName, accessModes } = spec;
  return [
    `${namespace}/${name}`,
    resources.requests.storage,
    storageClassName ?? '?',
    accessModes,
    ...deletes.sort(),
  ].join(' ');
}

/** Each as `namespace/name size class modes`, and then the events at which its StatefulSet deletes it. */
export function claimsPrinted(output, releaseNamespace) {
  const resources = parseAllDocuments(output, { uniqueKeys: false }).flatMap((document) => document.toJS() ?? []);
  return resources
    .flatMap(({ kind, metadata, spec }) => {
      const namespace = metadata?.namespace ?? releaseNamespace;
      if (kind === 'PersistentVolumeClaim') return describe(namespace, metadata.name, spec);
      if (kind !== 'StatefulSet') return [];
      const policy = spec.persistentVolumeClaimRetentionPolicy ?? {};
      return (spec.volumeClaimTemplates ?? []).flatMap((claim) =>
        Array.from({ length: spec.replicas ?? 1 }, (_, index) =>
          describe(namespace, `${claim.metadata.name}-${metadata.name}-${index}`, claim.spec, policy),
        ),
      );
    })
    .sort();
}
