import { claimFaults } from '../../drivers/claim-faults';
import { classFaults, volumeFaults } from '../../drivers/class-faults';
import { CLASS_KINDS } from '../../drivers/facts';
import type { Fault } from '../../drivers/fault';
import type { KubeObject } from '../../manifest/objects';
import type { RelationCheck, RelationContext, Rule, RuleGroup } from '../rule';
import { DRIVER_RULES } from './codes';

const rules = new Map(Object.entries(DRIVER_RULES).map(([code, rule]): [string, Rule] => [code, { code, ...rule }]));

function reporting(kinds: readonly string[], faultsOf: (object: KubeObject, context: RelationContext) => readonly Fault[]): RelationCheck {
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
    reporting(CLASS_KINDS, (object, { release, neighbours }) => classFaults(object, release, !neighbours.isPatched(object))),
    reporting(['PersistentVolume'], volumeFaults),
    reporting(['PersistentVolumeClaim'], (claim, { neighbours }) => claimFaults(claim, neighbours)),
  ],
};
