// A CSI driver that is missing from one node, or from all.
import { driverFor } from '../catalog/drivers';
import type { KubeObject } from '../model/objects';
import type { Rule } from '../rules/rule';
import { type IndexKey, type ObjectLookup } from '../workspace/object-lookup';
import { kubectlDescribe } from '../cluster/kubectl';
import { dumped, findCurrent, isListed } from './dump';
import { evidenceAt, type StatusIssue } from './explanation';
import { literalValue } from './fields';
import { nameOf, someOf, truncate } from './words';

export const driverNotOnNode: Rule = {
  code: 'driver-not-on-node',
  severity: 'warning',
  summary: "A volume's CSI driver is not registered on the node that needs it.",
  description:
    "The node's CSINode does not list the driver, so its node plugin does not run there. Check its DaemonSet, and that it tolerates the node's taints.",
};

const driverNotInstalled: Rule = {
  code: 'driver-not-installed',
  severity: 'warning',
  summary: 'A claim waits for a CSI driver that no node has.',
  description:
    'No CSINode lists the driver. Install it. A class that names a migrated in-tree plugin, such as `kubernetes.io/aws-ebs`, needs the CSI driver too.',
};

export const registrationRules: readonly Rule[] = [driverNotOnNode, driverNotInstalled];

const NODES_BY_DRIVER: IndexKey = {
  kinds: ['CSINode'],
  valuesOf: ({ root }) => root.at('spec.drivers').items.flatMap((driver) => driver.get('name').string ?? []),
};

export const nodesWithDriver = (driver: string, lookup: ObjectLookup): readonly KubeObject[] =>
  lookup.findNearest(NODES_BY_DRIVER, driver);

export function driverMissingOn(
  nodeName: string | undefined,
  driver: string | undefined,
  lookup: ObjectLookup,
): Omit<StatusIssue, 'at'> | undefined {
  const csiNode = findCurrent(lookup, 'CSINode', nodeName);
  const drivers = csiNode?.root.at('spec.drivers');
  if (!driver || !csiNode || !drivers || drivers.partial || (drivers.present && drivers.node?.type !== 'list'))
    return undefined;
  if (drivers.items.some((item) => [driver, undefined].includes(literalValue(item.get('name'))))) return undefined;

  const node = findCurrent(lookup, 'Node', nodeName);
  const taints = node?.root.at('spec.taints').items.map((taint) => taint.get('key')) ?? [];
  const tainted =
    taints.length > 0 ? ` The node has the taint ${someOf(taints.map(({ string = '' }) => string))}.` : '';
  const others = nodesWithDriver(driver, lookup).map(({ name = '' }) => name);
  const elsewhere = others.length > 0 ? ` It is registered on ${someOf(others)}.` : '';
  return {
    rule: driverNotOnNode,
    state: 'stuck',
    headline: `The driver is not registered on ${nameOf(csiNode)}`,
    cause: `The CSINode ${nameOf(csiNode)} does not list ${truncate(driver)}, so the driver's node plugin has not registered there.${elsewhere}${tainted}`,
    evidence: [
      evidenceAt(csiNode, 'metadata.name'),
      ...drivers.items.slice(0, 5).map((item) => ({ object: csiNode, at: item.get('name') })),
      ...taints.slice(0, 3).map((at) => node && { object: node, at }),
    ],
    next: [
      {
        text: "Check that the driver's DaemonSet has a running pod on that node, and that it tolerates the node's taints.",
        command: kubectlDescribe({ kind: 'Node', name: nodeName }),
      },
    ],
  };
}

/** Provisioners that are no CSI drivers never appear in a CSINode. */
export const isCsiDriver = (name: string, lookup: ObjectLookup): boolean =>
  !name.includes('/') &&
  (/\bcsi\b/.test(name) || driverFor(name) !== undefined || lookup.findByName('CSIDriver', name).length > 0);

export function driverMissingEverywhere(driver: string, lookup: ObjectLookup): Omit<StatusIssue, 'at'> | undefined {
  const csiNodes = dumped(lookup, 'CSINode');
  if (!isListed(lookup, 'CSINode') || nodesWithDriver(driver, lookup).length > 0) return undefined;
  const name = truncate(driver);
  const csiDriver = findCurrent(lookup, 'CSIDriver', driver);
  return {
    rule: driverNotInstalled,
    state: 'stuck',
    headline: `The driver ${name} is not on any node`,
    cause: `No CSINode lists ${name}, so that driver is ${csiDriver ? 'installed but not running' : 'not installed, or not running'}.`,
    evidence: [...csiNodes.slice(0, 3), csiDriver].map((object) => evidenceAt(object, 'metadata.name')),
    next: [
      {
        text: csiDriver
          ? "See why the driver's pods are not running."
          : `Install the driver ${name}. If it is installed, see why its pods are not running.`,
        command: 'kubectl get daemonset,deployment --all-namespaces',
      },
    ],
  };
}
