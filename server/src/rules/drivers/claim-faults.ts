import type { KubeObject } from '../../model/objects';
import type { ObjectLookup } from '../../workspace/object-lookup';
import type { FindingInput } from '../rule';
import { driverRules } from '.';

export function claimFaults(claim: KubeObject, lookup: ObjectLookup): (FindingInput & { code: string })[] {
  const findings: (FindingInput & { code: string })[] = [];
  for (const { run } of driverRules.relationChecks ?? [])
    run(claim, {
      lookup,
      release: Infinity,
      isReleaseChosen: true,
      report: ({ code }, found) => findings.push({ code, ...found }),
    });
  return findings;
}
