// Asks a real server for its verdict on an object: a strict dry-run create, then a write of its status.
import { KINDS } from '../../server/src/catalog/structure';

const WORKLOADS = { StatefulSet: 'statefulsets', Pod: 'pods', Deployment: 'deployments', CronJob: 'cronjobs' };
const STRICT = '?dryRun=All&fieldValidation=Strict';

export function collectionOf({ apiVersion, kind, metadata }) {
  const spec = KINDS.get(kind);
  const namespace = typeof metadata?.namespace === 'string' && metadata.namespace ? metadata.namespace : 'default';
  const scope = spec?.namespaced === false ? '' : `/namespaces/${encodeURIComponent(namespace)}`;
  return `${apiVersion === 'v1' ? '/api' : '/apis'}/${apiVersion}${scope}/${spec?.plural ?? WORKLOADS[kind]}`;
}

function verdictOf({ ok, body, warnings }) {
  const fields = (body.details?.causes ?? []).map((cause) => cause.field).filter((field) => field && field !== '<nil>');
  return { accepted: ok, fields, warnings, message: ok ? '' : (body.message ?? body), stored: ok ? body : undefined };
}

/** `valid` has a valid object of each kind, whose stored copy takes the status that is being judged. */
export function judgeWith(cluster, valid) {
  const stored = new Map();
  async function store(kind) {
    const object = { ...valid.find((candidate) => candidate.kind === kind), metadata: { name: 'holder-of-a-status' } };
    const created = await cluster.request('POST', collectionOf(object), object);
    if (!created.ok) throw new Error(`cannot store a ${kind}: ${created.body.message}`);
    return created.body;
  }

  return async (object) => {
    const created = verdictOf(await cluster.request('POST', collectionOf(object) + STRICT, object));
    if (!created.accepted || !object.status || !KINDS.has(object.kind)) return created;
    if (!stored.has(object.kind)) stored.set(object.kind, store(object.kind));
    const holder = await stored.get(object.kind);
    const path = `${collectionOf(holder)}/${holder.metadata.name}/status${STRICT}`;
    const updated = verdictOf(await cluster.request('PUT', path, { ...holder, status: object.status }));
    return {
      ...updated,
      warnings: created.warnings,
      stored: updated.stored && { ...created.stored, status: updated.stored.status },
    };
  };
}
