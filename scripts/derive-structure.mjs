// Writes schemas/structure.json from the OpenAPI documents of real API servers. Descriptions are not taken.
import { readFileSync, writeFileSync } from 'node:fs';
import { AVAILABLE_SERVERS, NEWEST_SERVER, startCluster } from './lib/cluster.mjs';

const read = (name) => JSON.parse(readFileSync(`schemas/${name}.json`, 'utf8')).kinds;
const customKinds = read('snapshots');
const KINDS = Object.entries(read('kinds')).flatMap(([name, { role }]) =>
  role === 'storage' && !customKinds[name] ? name : [],
);
const EVERYTHING_ON = ['--runtime-config=api/all=true', '--feature-gates=AllAlpha=true,AllBeta=true'];
const LEAVES = { Quantity: 'quantity', Time: 'time', FieldsV1: 'json' };

const kinds = {};
const types = {};
const shortName = (reference) => reference.split('.').pop();
const referenceOf = (schema) => schema.$ref ?? schema.allOf?.[0].$ref;
const elementOf = (schema) => schema.items ?? schema.additionalProperties;

function typeOf(schema) {
  const reference = referenceOf(schema);
  if (reference) return LEAVES[shortName(reference)] ?? shortName(reference);
  if (schema.type === 'array') return `[${typeOf(schema.items)}]`;
  if (schema.type === 'object') return `{${typeOf(schema.additionalProperties)}}`;
  return schema.type === 'integer' ? schema.format : schema.type;
}

function recordType(definitions, id, release) {
  if (LEAVES[shortName(id)]) return;
  const { properties, required = [] } = definitions[id];
  const fields = (types[shortName(id)] ??= {});
  for (const [name, schema] of Object.entries(properties)) {
    fields[name] = {
      type: typeOf(schema),
      required: required.includes(name) || undefined,
      values: (elementOf(schema) ?? schema).enum ?? fields[name]?.values,
      since: fields[name]?.since ?? release,
      until: release,
    };
    const reference = referenceOf(elementOf(schema) ?? schema);
    if (reference) recordType(definitions, reference.split('/').pop(), release);
  }
}

function recordTypes(definitions, release) {
  const wanted = (id) => /^io\.k8s\.api\.(core|storage)\./.test(id) && KINDS.includes(shortName(id));
  // The stable version goes last, so that its word stands.
  const ids = Object.keys(definitions).filter(wanted).sort().reverse();
  for (const id of [...ids, 'io.k8s.apimachinery.pkg.apis.meta.v1.ListMeta']) recordType(definitions, id, release);
}

async function servedKinds(cluster) {
  const group = (await cluster.request('GET', '/apis/storage.k8s.io')).body;
  const served = [];
  for (const apiVersion of ['v1', ...group.versions.map((version) => version.groupVersion)]) {
    const { resources } = (await cluster.request('GET', apiVersion === 'v1' ? '/api/v1' : `/apis/${apiVersion}`)).body;
    const ours = resources.filter(({ kind, name }) => KINDS.includes(kind) && !name.includes('/'));
    served.push(...ours.map((resource) => ({ ...resource, apiVersion })));
  }
  return served;
}

async function withCluster(options, read) {
  const cluster = await startCluster(options);
  try {
    return await read(cluster);
  } finally {
    cluster.stop();
  }
}

for (const release of AVAILABLE_SERVERS) {
  console.error(`Reading 1.${release}`);
  const byDefault = await withCluster({ release }, servedKinds);
  await withCluster({ release, flags: EVERYTHING_ON }, async (cluster) => {
    for (const { kind, name, namespaced, apiVersion } of await servedKinds(cluster)) {
      const { versions } = (kinds[kind] ??= { plural: name, namespaced, versions: {} });
      const isOn = byDefault.some((served) => served.kind === kind && served.apiVersion === apiVersion);
      versions[apiVersion] = {
        since: versions[apiVersion]?.since ?? release,
        until: release,
        offByDefault: !isOn || undefined,
      };
    }
    recordTypes((await cluster.request('GET', '/openapi/v2')).body.definitions, release);
    if (release !== NEWEST_SERVER) return;
    // Only OpenAPI 3 lists a field's values.
    for (const path of ['api/v1', 'apis/storage.k8s.io/v1']) {
      recordTypes((await cluster.request('GET', `/openapi/v3/${path}`)).body.components.schemas, release);
    }
  });
}

// A range that reaches the oldest or newest server is open at that end.
const openEnds = (key, value) =>
  (key === 'since' && value === AVAILABLE_SERVERS[0]) || (key === 'until' && value === NEWEST_SERVER)
    ? undefined
    : value;
const block = (entries, indent, print) =>
  `{\n${Object.keys(entries)
    .sort()
    .map((key) => `${indent}  "${key}": ${print(entries[key])}`)
    .join(',\n')}\n${indent}}`;
const line = (value) => JSON.stringify(value, openEnds);

writeFileSync(
  new URL('../schemas/structure.json', import.meta.url),
  `{
  "measured": ${line(AVAILABLE_SERVERS)},
  "kinds": ${block(kinds, '  ', line)},
  "types": ${block(types, '  ', (fields) => block(fields, '    ', line))}
}
`,
);
