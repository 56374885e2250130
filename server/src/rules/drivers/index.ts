import { claimFaults } from './claim-faults';
import { classFaults, volumeFaults } from './class-faults';
import { CLASS_KINDS } from '../../catalog/drivers';
import type { Fault } from './fault';
import type { KubeObject } from '../../model/objects';
import type { RelationCheck, RelationContext, Rule, RuleGroup } from '../rule';
import { DRIVER_RULES } from './codes';

const rules = new Map(Object.entries(DRIVER_RULES).map(([code, rule]): [string, Rule] => [code, { code, ...rule }]));

function reporting(
  kinds: readonly string[],
  faultsOf: (object: KubeObject, context: RelationContext) => readonly Fault[],
): RelationCheck {
  return {
    kinds,
    rules: [...rules.values()],
    run(object, context) {
      for (const fault of faultsOf(object, context)) {
        const rule = rules.get(fault.code);
        if (rule) context.report(rule, fault);
      }
    },
  };
}

export const driverRules: RuleGroup = {
  title: 'CSI drivers',
  checks: [],
  relationChecks: [
    reporting(CLASS_KINDS, (object, { release, lookup }) => classFaults(object, release, !lookup.isPatched(object))),
    reporting(['PersistentVolume'], volumeFaults),
    reporting(['PersistentVolumeClaim'], (claim, { lookup }) => claimFaults(claim, lookup)),
  ],
};
