import { inTreePluginOfSource } from '../../catalog/drivers';
import { KIND_INFO } from '../../catalog/kinds';
import { releaseName } from '../../catalog/releases';
import { isLive, podSpecOf } from '../../model/objects';
import type { Check, Rule } from '../rule';
import { HOW_TO_CHANGE_A_VOLUME } from './check';

const deprecatedSource: Rule = {
  code: 'deprecated-volume-source',
  severity: 'warning',
  dependsOnRelease: true,
  summary: 'Kubernetes no longer mounts this kind of volume.',
  description: `${HOW_TO_CHANGE_A_VOLUME} The in-tree plugin was removed, or is about to be. The volume is still accepted, also inline in a pod, but no pod can mount it. Move to the vendor's CSI driver.`,
};

const migratedSource: Rule = {
  code: 'migrated-volume-source',
  severity: 'warning',
  summary: 'The volume source is an in-tree one that only a CSI driver can still mount.',
  description: `${HOW_TO_CHANGE_A_VOLUME} Kubernetes translates the source for the CSI driver, so a volume that exists can stay as it is while that driver is installed. For an object that was exported from a cluster, this is information.`,
};

const WORKLOADS = [...KIND_INFO.values()].flatMap(({ name, podSpec }) => (podSpec ? name : []));

export const inTreeSources: Check = {
  rules: [deprecatedSource, migratedSource],
  kinds: ['PersistentVolume', ...WORKLOADS],
  run(object, { release, report }) {
    const volumes = object.role === 'workload' ? podSpecOf(object).get('volumes').items : [object.root.get('spec')];
    for (const at of volumes.flatMap((volume) => volume.entries)) {
      const plugin = at.present ? inTreePluginOfSource(at.name) : undefined;
      if (!plugin) continue;
      const { driver, deprecatedIn = Infinity, removedIn, translatedSince = Infinity } = plugin;
      if (removedIn !== undefined && release >= deprecatedIn) {
        const message = `The ${at.name} source is deprecated, and Kubernetes cannot mount it from ${releaseName(removedIn)} on. Use ${driver ? `the CSI driver ${driver}` : 'a CSI driver'}.`;
        report(deprecatedSource, { at, on: 'key', message });
      } else if (release >= translatedSince) {
        const message = `The in-tree ${at.name} source is deprecated, and mounts only where the CSI driver ${driver} is installed. A new volume should name that driver under csi.`;
        report(migratedSource, { at, on: 'key', message, severity: isLive(object) ? 'info' : 'warning' });
      }
    }
  },
};
