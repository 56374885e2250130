// The claims that a namespace's LimitRanges and ResourceQuotas refuse, as the API server's admission decides it.
import type { Quantity } from '../catalog/quantity';
import { sizeField } from '../model/binding-spec';
import type { Field } from '../model/field';
import type { KubeObject } from '../model/objects';

/** One, in the billionths that a quantity is kept in. */
export const ONE = 10n ** 9n;

/** One claim that is sent to the server. A template sends one for each replica. */
export interface ClaimRequest {
  readonly claim: KubeObject;
  readonly name: string | undefined;
  /** With the default filled in. Undefined if it is unknown. */
  readonly className: string | undefined;
}

export interface AdmissionRefusal {
  readonly request: ClaimRequest;
  /** The LimitRange or ResourceQuota. */
  readonly by: KubeObject;
  /** The value that the claim goes beyond. */
  readonly limit: Field;
  readonly reason: 'too-small' | 'too-large' | 'total-size' | 'count';
  /** What earlier claims have taken of a quota, in billionths. */
  readonly used: bigint;
}

function rangeRefusal(request: ClaimRequest, size: Quantity, range: KubeObject): AdmissionRefusal | undefined {
  const refusal = { request, by: range, used: 0n };
  for (const item of range.root.at('spec.limits').items) {
    if (item.get('type').string !== 'PersistentVolumeClaim') continue;
    const min = item.at('min.storage');
    const max = item.at('max.storage');
    if (min.quantity && size.compare(min.quantity) < 0) return { ...refusal, limit: min, reason: 'too-small' };
    if (max.quantity && size.compare(max.quantity) > 0) return { ...refusal, limit: max, reason: 'too-large' };
  }
  return undefined;
}

/** Every scope but one is about pods, so a quota that has it counts no claim. */
function isInScope({ root }: KubeObject, claim: KubeObject): boolean {
  const attributesClass = claim.root.at('spec.volumeAttributesClassName').text;
  const holds = (scope: string | undefined, operator: string | undefined, values: readonly string[]): boolean => {
    if (scope !== 'VolumeAttributesClass' || attributesClass === undefined) return false;
    if (operator === 'Exists' || operator === 'DoesNotExist')
      return (attributesClass !== '') === (operator === 'Exists');
    return values.includes(attributesClass) === (operator === 'In');
  };
  return (
    root.at('spec.scopes').items.every(({ string }) => holds(string, 'Exists', [])) &&
    root
      .at('spec.scopeSelector.matchExpressions')
      .items.every((term) =>
        holds(term.get('scopeName').string, term.get('operator').string, term.get('values').strings),
      )
  );
}

interface Charge {
  readonly limit: Field;
  readonly reason: 'total-size' | 'count';
  readonly amount: bigint;
}

function chargesOf({ claim, className }: ClaimRequest, quota: KubeObject): Charge[] {
  if (!isInScope(quota, claim)) return [];
  const hard = quota.root.at('spec.hard');
  const nanos = sizeField(claim).quantity?.nanos ?? 0n;
  // The server counts whole bytes.
  const size = ((nanos + ONE - 1n) / ONE) * ONE;
  const prefixes = className ? ['', `${className}.storageclass.storage.k8s.io/`] : [''];
  const charges: Charge[] = [{ limit: hard.get('count/persistentvolumeclaims'), reason: 'count', amount: ONE }];
  for (const prefix of prefixes) {
    charges.push({ limit: hard.get(`${prefix}persistentvolumeclaims`), reason: 'count', amount: ONE });
    charges.push({ limit: hard.get(`${prefix}requests.storage`), reason: 'total-size', amount: size });
  }
  return charges.filter(({ limit, amount }) => limit.quantity && amount > 0n);
}

/** Sends the requests in turn. One that is refused takes nothing from a quota, so a smaller one after it may fit. */
export function admit(
  requests: readonly ClaimRequest[],
  ranges: readonly KubeObject[],
  quotas: readonly KubeObject[],
): AdmissionRefusal[] {
  const usage = new Map(quotas.map((quota) => [quota, new Map<string, bigint>()]));
  const usedOf = (quota: KubeObject, limit: Field): bigint => usage.get(quota)?.get(limit.name) ?? 0n;
  const refusals: AdmissionRefusal[] = [];
  for (const request of requests) {
    const size = sizeField(request.claim).quantity;
    const outOfRange = ranges.map((range) => size && rangeRefusal(request, size, range)).find(Boolean);
    const charges = quotas.flatMap((by) =>
      chargesOf(request, by).map((charge) => ({ ...charge, request, by, used: usedOf(by, charge.limit) })),
    );
    const refusal =
      outOfRange ?? charges.find(({ used, amount, limit }) => used + amount > (limit.quantity?.nanos ?? 0n));
    if (refusal) refusals.push(refusal);
    else for (const { by, limit, used, amount } of charges) usage.get(by)?.set(limit.name, used + amount);
  }
  return refusals;
}
