// The descriptions of pods and of the nodes that they run on.
import { conditionsIn, describedState, volumeSourceIn } from './described-storage';
import { itemNamed, pairsOf, shownText, shownValue, valuesOf, type DescribedItem } from './outline';
import { implied, Shown, wholeMap, type PartialMap, type PastedLine, type PrintedValue } from './printed-object';

function podVolume({ label, line, children }: DescribedItem): PrintedValue {
  const claimName = shownValue(itemNamed(children, 'ClaimName'));
  const isEphemeral = itemNamed(children, 'Type')?.value.startsWith('EphemeralVolume');
  return wholeMap({
    name: new Shown(label, line),
    persistentVolumeClaim: claimName && { claimName },
    ephemeral: isEphemeral ? {} : undefined,
    ...volumeSourceIn(children),
  });
}

function containerStates(containers: DescribedItem | undefined): PrintedValue[] | undefined {
  return containers?.children.flatMap(({ children }) => {
    const state = itemNamed(children, 'State');
    if (!state) return [];
    return [{ state: { [state.value.toLowerCase()]: { reason: shownValue(itemNamed(state.children, 'Reason')) } } }];
  });
}

/** Reads a taint such as `dedicated=db:NoSchedule`, or a toleration, which may add `op=Exists for 300s`. */
function taintIn(line: PastedLine): PrintedValue {
  const [, key, value, effect] = /^(?!op=)([^\s=:]*)(?:=([^\s:]*))?(?::(\w+))?/.exec(line.text) ?? [];
  const shown = (text: string | undefined): Shown | undefined => (text ? new Shown(text, line) : undefined);
  const operator = line.text.includes('op=Exists') ? shown('Exists') : undefined;
  return wholeMap({ key: shown(key), value: shown(value), effect: shown(effect), operator });
}

const taintsIn = (item: DescribedItem | undefined): PrintedValue[] | undefined => item && valuesOf(item).map(taintIn);

export function describedPod(items: readonly DescribedItem[]): PartialMap {
  const { phase, metadata } = describedState(items);
  const node = itemNamed(items, 'Node');
  const volumes = itemNamed(items, 'Volumes');
  return {
    metadata,
    spec: {
      // The line reads `Node: worker-1/10.0.0.7`.
      nodeName: node && shownText(node.value.split('/')[0] ?? '', node.line),
      nodeSelector: pairsOf(itemNamed(items, 'Node-Selectors')),
      tolerations: taintsIn(itemNamed(items, 'Tolerations')),
      volumes: volumes?.children.map(podVolume),
      // An empty list says that the pod's own spec was read.
      containers: volumes && node && phase && [],
    },
    status: {
      phase,
      conditions: conditionsIn(itemNamed(items, 'Conditions')),
      initContainerStatuses: containerStates(itemNamed(items, 'Init Containers')),
      containerStatuses: containerStates(itemNamed(items, 'Containers')),
    },
  };
}

export function describedNode(items: readonly DescribedItem[]): PartialMap {
  const cordon = itemNamed(items, 'Unschedulable');
  return {
    metadata: { labels: pairsOf(itemNamed(items, 'Labels')) },
    spec: {
      taints: taintsIn(itemNamed(items, 'Taints')),
      unschedulable: cordon && new Shown(cordon.value === 'true', cordon.line),
    },
    status: { conditions: conditionsIn(itemNamed(items, 'Conditions')) },
  };
}

/** All that a claim's `Used By` line tells of a pod. */
export const podUsing = (claimName: string, line: PastedLine): PartialMap => ({
  spec: { volumes: [{ persistentVolumeClaim: { claimName: implied(claimName, line) } }] },
});
