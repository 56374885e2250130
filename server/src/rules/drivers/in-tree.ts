// Provisioners that were once part of Kubernetes.
import { releaseName, type Release } from '../../catalog/releases';
import { addEntries, removeEntry, replaceKey, replaceValue, type Edit } from '../../model/edits';
import type { Field } from '../../model/field';
import type { KubeObject } from '../../model/objects';
import { listed, quoted } from '../../text/wording';
import { labelOf } from '../../model/field-label';
import { driverFor, inTreePlugin, lookUp, type InTreePlugin } from '../../catalog/drivers';
import { removalFix, valueFix, type Fault } from './fault';
import { isFillInText } from '../../text/wording';

/** The edits that Kubernetes' own translation amounts to. */
function translation({ root, chunk }: KubeObject, plugin: InTreePlugin, driver: string): Edit[] | undefined {
  const parameters = root.get('parameters');
  const steps = [replaceValue(chunk, root.get('provisioner'), driver)];
  for (const entry of parameters.entries) {
    const key = entry.name.toLowerCase();
    const renamed = lookUp(plugin.renameKeys, key);
    if (renamed)
      steps.push(parameters.get(renamed).node ? removeEntry(chunk, entry) : replaceKey(chunk, entry, renamed));
    const added = Object.entries(plugin.addWhenSet ?? {}).find(([trigger]) => trigger.toLowerCase() === key)?.[1];
    if (added && Object.keys(added).every((name) => !parameters.get(name).node))
      steps.unshift(addEntries(chunk, parameters, added));
  }
  const [zones, ...moreZones] = parameters.entries.filter(({ name }) => plugin.zoneKeys?.includes(name.toLowerCase()));
  if (zones) {
    const [key] = driverFor(driver)?.topologyKeys ?? [];
    const values = zones.string?.split(',').map((zone) => zone.trim());
    if (!key || !values || moreZones.length > 0 || !root.get('allowedTopologies').absent) return undefined;
    steps.push(removeEntry(chunk, parameters.entries.length === 1 ? parameters : zones));
    steps.push(addEntries(chunk, root, { allowedTopologies: [{ matchLabelExpressions: [{ key, values }] }] }));
  }
  return steps.includes(undefined) ? undefined : steps.flatMap((edits) => edits ?? []);
}

function refusedAfterTranslation(at: Field, { chunk }: KubeObject, plugin: InTreePlugin): Fault[] {
  const ending = `now that ${plugin.driver ?? 'a CSI driver'} serves this class, so its claims get no volume.`;
  if (plugin.refusedKeys?.includes(at.name.toLowerCase())) {
    const message = `${labelOf(at)} is refused ${ending} Remove it.`;
    return [{ code: 'unknown-parameter', at, on: 'key', blocks: true, message, fixes: () => [removalFix(chunk, at)] }];
  }
  const allowed = lookUp(plugin.onlyValues, at.name.toLowerCase());
  if (!allowed || !at.string || isFillInText(at.string) || allowed.includes(at.string.toLowerCase())) return [];
  const message = `${labelOf(at)}: ${quoted(at.string)} is refused ${ending} Write ${listed(allowed)}.`;
  return [
    {
      code: 'invalid-parameter-value',
      at,
      blocks: true,
      message,
      fixes: () => allowed.map((value) => valueFix(chunk, at, value)),
    },
  ];
}

export function inTreeFaults(storageClass: KubeObject, release: Release): Fault[] {
  const at = storageClass.root.get('provisioner');
  const plugin = inTreePlugin(at.string);
  if (!plugin) return [];
  const { driver, removedIn = Infinity, translatedSince = Infinity } = plugin;
  if (release >= removedIn) {
    const advice = driver ? `Create a class for the CSI driver ${driver}.` : 'Create a class for a CSI driver.';
    const message = `${at.string} was removed in Kubernetes ${releaseName(removedIn)}, so claims of this class get no volume. ${advice}`;
    return [{ code: 'removed-provisioner', at, message, blocks: true }];
  }
  if (release < translatedSince || !driver) return [];
  const migrated: Fault = {
    code: 'migrated-provisioner',
    at,
    message: `${at.string} is an in-tree name that works only where the CSI driver ${driver} is installed. A new class should name that driver.`,
    fixes: () => [
      {
        title: `Rewrite for ${driver} (the class must be created anew)`,
        edits: translation(storageClass, plugin, driver),
      },
    ],
  };
  return [
    migrated,
    ...storageClass.root
      .get('parameters')
      .entries.flatMap((entry) => refusedAfterTranslation(entry, storageClass, plugin)),
  ];
}
