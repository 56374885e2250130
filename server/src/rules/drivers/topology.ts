import { STANDARD_ZONE_LABELS, type Driver } from '../../catalog/drivers';
import type { Parameters } from '../../cluster/parameters';
import { setValue } from '../../model/edits';
import type { Fix, Rule } from '../rule';
import { driverCheck, valueFix, type DriverFinding } from './check';

const immediateBinding: Rule = {
  code: 'zonal-immediate-binding',
  severity: 'info',
  summary: 'A class provisions zonal disks before their pods are scheduled.',
  description:
    'In a cluster of several zones, the disk can land where its pod has no node, or away from its other disks. ' +
    'Set `volumeBindingMode: WaitForFirstConsumer`, or limit the zones with `allowedTopologies`.',
};

const unreadTopologyKey: Rule = {
  code: 'unsupported-topology-key',
  severity: 'warning',
  summary: "A class's allowedTopologies names a zone by a label that its driver does not read.",
  description:
    "Kubernetes translates the standard zone labels only for an in-tree provisioner. A class that names a CSI driver must use that driver's own key, such as `topology.gke.io/zone`.",
};

function* bindingMode(parameters: Parameters, { zonal, zonalUnless }: Driver): Iterable<DriverFinding> {
  const { object, chunk, who } = parameters;
  const mode = object.root.get('volumeBindingMode');
  if (!zonal || !(mode.absent || mode.string === 'Immediate')) return;
  if (!object.root.get('allowedTopologies').empty || !parameters.admits({ unless: zonalUnless })) return;
  const message =
    `With Immediate binding${mode.absent ? ', the default,' : ''} ${who} picks a zone before the pod is scheduled, ` +
    'perhaps one where the pod cannot run. Set volumeBindingMode to WaitForFirstConsumer.';
  const fixes = (): Fix[] => [
    { title: 'Set volumeBindingMode to WaitForFirstConsumer', edits: setValue(chunk, mode, 'WaitForFirstConsumer') },
  ];
  yield { rule: immediateBinding, at: mode.absent ? parameters.driverField : mode, message, fixes };
}

function* zoneLabels(parameters: Parameters, { zoneKey, topologyKeys = [] }: Driver): Iterable<DriverFinding> {
  if (!zoneKey) return;
  for (const term of parameters.object.root.get('allowedTopologies').items) {
    const keys = term.get('matchLabelExpressions').items.map((expression) => expression.get('key'));
    if (keys.some(({ string }) => string === undefined || topologyKeys.includes(string))) continue;
    const at = keys.find(({ string = '' }) => STANDARD_ZONE_LABELS.includes(string));
    if (!at) continue;
    const message = `${at.string} is not a topology key of ${parameters.who}, so provisioning in these zones fails. Write ${zoneKey}.`;
    yield { rule: unreadTopologyKey, at, message, blocks: true, fixes: () => [valueFix(parameters, at, zoneKey)] };
  }
}

function find(parameters: Parameters): DriverFinding[] {
  const { driver, plugin } = parameters;
  return driver && !plugin ? [...bindingMode(parameters, driver), ...zoneLabels(parameters, driver)] : [];
}

export const topology = driverCheck([immediateBinding, unreadTopologyKey], find, ['StorageClass']);
