// Claims that a ResourceQuota or a LimitRange, deployed with them, would refuse.
import { inBinaryUnits } from '../../catalog/quantity';
import { admit, ONE, type ClaimRequest, type AdmissionRefusal } from '../../cluster/admission';
import { classNameOf, defaultClassOf } from '../../cluster/binding/claim-class';
import { claimNamesOf } from '../../cluster/claim-names';
import { declarationOf } from '../../derive/declarations/declaration';
import { isIncomplete } from '../../model/certainty';
import { classField, sizeField } from '../../model/binding-spec';
import { isLive, templatesOf, type KubeObject } from '../../model/objects';
import { RELATED } from '../../model/related-kinds';
import { cached } from '../../text/cached';
import { isSameList } from '../../text/lists';
import { quoted } from '../../text/wording';
import { CLAIM, relatedByNamespace, WORKLOAD_KINDS } from '../../workspace/keys';
import type { IndexKey, ObjectLookup } from '../../workspace/object-lookup';
import type { RelationCheck, Rule } from '../rule';

const overQuota: Rule = {
  code: 'claim-over-quota',
  severity: 'error',
  summary: 'A ResourceQuota that is deployed with the claim leaves no room for it.',
  description:
    'The API server refuses a new claim that takes its namespace past `requests.storage` or `persistentvolumeclaims`, in all or for one class. Claims are counted in the order of their names, and those that only the cluster has are not counted. It is a warning where a controller creates the claim, or where the quota is applied separately. Request less, or raise the quota.',
};

const outsideLimitRange: Rule = {
  code: 'claim-outside-limit-range',
  severity: 'error',
  summary: "The claim's size is outside a LimitRange that is deployed with it.",
  description:
    'The API server refuses a claim below `min.storage` or above `max.storage`. It is a warning where a controller creates the claim, or where the LimitRange is applied separately. Change the size, or the range.',
};

const QUOTAS = relatedByNamespace(RELATED.quota);
const RANGES = relatedByNamespace(RELATED.limitRange);

/** Claims, and the workloads that have claim templates. */
const CLAIM_MAKERS: IndexKey = {
  kinds: [CLAIM, ...WORKLOAD_KINDS],
  valuesOf: (object, namespace) => (object.kind === CLAIM || templatesOf(object).length > 0 ? [namespace] : []),
};

/** Two objects of one name are versions of each other, and it is not known which is applied. */
function unambiguous(objects: readonly KubeObject[]): KubeObject[] {
  const counts = new Map<string | undefined, number>();
  for (const { name } of objects) counts.set(name, (counts.get(name) ?? 0) + 1);
  return objects.filter((object) => counts.get(object.name) === 1 && !isIncomplete(object) && !object.root.partial);
}

/** Written claims come first: the server has them before a controller sends any. A name counts once. */
function requestsOf(makers: readonly KubeObject[], lookup: ObjectLookup): ClaimRequest[] {
  const running = makers.filter(({ root }) => root.at('spec.replicas').integer !== 0);
  const claims = [...makers.filter(({ kind }) => kind === CLAIM), ...running.flatMap(templatesOf)];
  const seen = new Set<string>();
  const requests: ClaimRequest[] = [];
  for (const claim of claims.filter((one) => !isIncomplete(one))) {
    for (const name of claimNamesOf(claim)) {
      if (name !== undefined && seen.has(name)) continue;
      if (name !== undefined) seen.add(name);
      requests.push({ claim, name, className: classNameOf(claim, lookup) });
    }
  }
  return requests;
}

interface Outcome {
  readonly inputs: readonly (KubeObject | undefined)[];
  readonly refusals: ReadonlyMap<KubeObject, AdmissionRefusal>;
}

/** Every claim of a namespace asks the same question, so the last answer is kept with the list of its claims. */
const lastOutcome = cached<readonly KubeObject[], { outcome?: Outcome }>(() => ({}));

function refusalOf(claim: KubeObject, lookup: ObjectLookup): AdmissionRefusal | undefined {
  const namespace = lookup.namespaceOf(claim);
  const quotas = unambiguous(lookup.findDeployedWith(QUOTAS, namespace));
  const ranges = unambiguous(lookup.findDeployedWith(RANGES, namespace));
  if (quotas.length + ranges.length === 0) return undefined;
  const makers = lookup.findDeployedWith(CLAIM_MAKERS, namespace);
  const inputs = [...quotas, ...ranges, defaultClassOf(lookup)];
  const last = lastOutcome(makers);
  if (!last.outcome || !isSameList(last.outcome.inputs, inputs)) {
    const refusals = admit(requestsOf(makers, lookup), ranges, quotas);
    last.outcome = { inputs, refusals: new Map(refusals.reverse().map((one) => [one.request.claim, one])) };
  }
  return last.outcome.refusals.get(claim);
}

function messageOf({ request: { claim, name }, by, limit, reason, used }: AdmissionRefusal): string {
  const size = sizeField(claim).quantityText;
  const subject = claim.owner && name ? `The claim ${quoted(name)}` : 'This claim';
  const limiter = `the ${by.kind} ${quoted(by.name ?? '')}`;
  const allowed = limit.quantityText;
  if (reason === 'too-small') return `${subject} requests ${size}, but ${limiter} requires at least ${allowed}.`;
  if (reason === 'too-large') return `${subject} requests ${size}, but ${limiter} allows at most ${allowed}.`;
  const rule = `${limiter} sets ${limit.name} to ${allowed}`;
  if (reason === 'count') return `${subject} would be number ${used / ONE + 1n} in its namespace, but ${rule}.`;
  const others = used > 0n ? `, and other claims already take ${inBinaryUnits(used)}` : '';
  return `${subject} requests ${size}, but ${rule}${others}.`;
}

/** The limit is certain to be there when the claim is sent, and the user's own `apply` sends it. */
function isRefusedAtApply(claim: KubeObject, by: KubeObject): boolean {
  const isTogether = claim.build ? claim.build.id === by.build?.id : claim.chunk.uri === by.chunk.uri;
  return isTogether && !claim.owner && declarationOf(claim)?.by !== 'operator';
}

export const admission: RelationCheck = {
  rules: [overQuota, outsideLimitRange],
  kinds: [CLAIM],
  run(claim, { lookup, report }) {
    const refusal = isLive(claim.owner ?? claim) ? undefined : refusalOf(claim, lookup);
    if (!refusal) return;
    const { by, limit, reason } = refusal;
    const isOfClass = limit.name.includes('.storageclass.') && classField(claim).present;
    const counted = isOfClass ? classField(claim) : claim.root.at('metadata.name');
    report(by.kind === 'LimitRange' ? outsideLimitRange : overQuota, {
      at: reason === 'count' ? counted : sizeField(claim),
      severity: isRefusedAtApply(claim, by) ? 'error' : 'warning',
      message: `${messageOf(refusal)} The API server refuses to create it.`,
      related: [{ object: by, at: limit, message: 'The limit is set here.' }],
    });
  },
};
