import { inTreePlugin, lookUp, STANDARD_ZONE_LABELS, type InTreePlugin } from '../../catalog/drivers';
import { releaseName, type Release } from '../../catalog/releases';
import { isPassedOn, type Parameters } from '../../cluster/parameters';
import { addEntries, removeEntry, replaceKey, replaceValue, setValue, together, type Edit } from '../../model/edits';
import type { Field } from '../../model/field';
import type { Fix, Rule } from '../rule';
import { driverCheck, type DriverFinding } from './check';

const removedProvisioner: Rule = {
  code: 'removed-provisioner',
  severity: 'warning',
  summary: 'The provisioner was removed from Kubernetes, or is about to be, and nothing stands in for it.',
  description: 'The API server still stores the class. Once the provisioner is removed, its claims stay Pending.',
};

const migratedProvisioner: Rule = {
  code: 'migrated-provisioner',
  severity: 'info',
  summary: 'The provisioner is an in-tree name that a CSI driver now serves.',
  description:
    'Kubernetes translates the class for the CSI driver, which must be installed. The quick fix writes that translation out, ' +
    'parameters and `allowedTopologies` included. A provisioner is immutable, so the class must then be created again.',
};

/** Undefined where a part cannot be translated with certainty, so that no rewrite is offered. */
type Step = Edit[] | undefined;

function parameterSteps({ chunk, field }: Parameters, plugin: InTreePlugin): Step[] {
  const isWritten = (key: string): boolean =>
    field.entries.some(({ name }) => name.toLowerCase() === key.toLowerCase());
  const added: Record<string, string> = { ...plugin.addAlways };
  const steps = field.entries.flatMap((entry): Step[] => {
    const key = entry.name.toLowerCase();
    Object.assign(added, lookUp(plugin.addWhenSet, key));
    if (isPassedOn(key, plugin) || plugin.zoneParameters?.includes(key)) return [];
    const [renamed, ...copies] = lookUp(plugin.renameKeys, key) ?? [];
    if (!renamed || isWritten(renamed) || (copies.length > 0 && entry.string === undefined)) return [undefined];
    for (const copy of copies) added[copy] = entry.string ?? '';
    return [replaceKey(chunk, entry, renamed)];
  });
  const conflicts = Object.entries(added).filter(([key]) => isWritten(key));
  const valueOf = (key: string): string | undefined =>
    field.entries.find(({ name }) => name.toLowerCase() === key.toLowerCase())?.string;
  if (conflicts.some(([key, value]) => valueOf(key) !== value)) return [undefined];
  const missing = Object.entries(added).filter(([key]) => !isWritten(key));
  return missing.length > 0 ? [addEntries(chunk, field, Object.fromEntries(missing)), ...steps] : steps;
}

const isFaultDomain = (zone: string, plugin: InTreePlugin): boolean =>
  plugin.clearsFaultDomains === true && /^\d+$/.test(zone);

function expressionSteps(expression: Field, { chunk }: Parameters, plugin: InTreePlugin, zoneKey: string): Step[] {
  const key = expression.get('key');
  if (key.string === undefined) return [undefined];
  const isStandard = STANDARD_ZONE_LABELS.includes(key.string);
  const zones = isStandard || key.string === zoneKey ? expression.get('values').items : [];
  return [
    ...(isStandard ? [replaceValue(chunk, key, zoneKey)] : []),
    ...zones.filter(({ string = '' }) => isFaultDomain(string, plugin)).map((zone) => replaceValue(chunk, zone, '')),
  ];
}

function topologySteps(parameters: Parameters, plugin: InTreePlugin): Step[] {
  const { chunk, field, object } = parameters;
  const { zoneKey, zoneParameters = [] } = plugin;
  if (!zoneKey) return [];
  const topologies = object.root.get('allowedTopologies');
  const [zones, ...more] = field.entries.filter(({ name }) => zoneParameters.includes(name.toLowerCase()));
  if (!zones) {
    if (topologies.isPlaceholder) return [undefined];
    return topologies.items
      .flatMap((term) => term.get('matchLabelExpressions').items)
      .flatMap((expression) => expressionSteps(expression, parameters, plugin, zoneKey));
  }
  if (zones.string === undefined || more.length > 0 || !topologies.empty) return [undefined];
  const values = zones.string.split(',').map((zone) => (isFaultDomain(zone.trim(), plugin) ? '' : zone.trim()));
  return [
    removeEntry(chunk, field.entries.length === 1 ? field : zones),
    setValue(chunk, topologies, [{ matchLabelExpressions: [{ key: zoneKey, values }] }]),
  ];
}

/** The edits that csi-translation-lib's translation amounts to. */
function rewriteFix(parameters: Parameters, plugin: InTreePlugin, driver: string): Fix {
  const { chunk, driverField, field } = parameters;
  const hasUnseenKeys = field.partial || field.isPlaceholder || field.entries.some(({ entry }) => entry?.placeholder);
  const steps = hasUnseenKeys
    ? [undefined]
    : [...parameterSteps(parameters, plugin), ...topologySteps(parameters, plugin)];
  return {
    title: `Rewrite for ${driver}`,
    edits: steps.reduce((done, step) => together(done, step), replaceValue(chunk, driverField, driver)),
  };
}

function find(parameters: Parameters, release: Release): DriverFinding[] {
  const at = parameters.driverField;
  const plugin = inTreePlugin(at.string);
  if (!plugin) return [];
  const { driver, deprecatedIn = Infinity, removedIn } = plugin;
  if (removedIn !== undefined && release >= deprecatedIn) {
    const blocks = release >= removedIn;
    const fate = blocks
      ? `was removed in Kubernetes ${releaseName(removedIn)}, so claims of this class get no volume`
      : `is deprecated, and from Kubernetes ${releaseName(removedIn)} on claims of this class get no volume`;
    const message = `${at.string} ${fate}. Create a class for ${driver ? `the CSI driver ${driver}` : 'a CSI driver'}.`;
    return [{ rule: removedProvisioner, at, message, blocks }];
  }
  if (!parameters.plugin || !driver) return [];
  const message = `${at.string} is an in-tree name that works only where the CSI driver ${driver} is installed. A new class should name that driver.`;
  return [{ rule: migratedProvisioner, at, message, fixes: () => [rewriteFix(parameters, plugin, driver)] }];
}

export const inTreeProvisioners = driverCheck([removedProvisioner, migratedProvisioner], find, ['StorageClass']);
