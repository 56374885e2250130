// Writes schemas/sdk-kinds.json: the input types of the built-in kinds other than storage, from the provider's schema.
// The Go SDK of each release that programs are written for tells what that release lacks or requires.
import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { downloadGoModule, PROVIDER_RELEASE, providerSchemaPath } from './lib/pulumi-engine.mjs';

const RELEASES = ['3.30.2', '4.23.0', '4.32.0'];
// Alpha versions change their types from release to release, and nothing serves the rest to `pulumi up`.
const LEFT_OUT = /^(?:helm|yaml|kustomize|meta|storage\.)|alpha|^[^/]*$|:PersistentVolume(?:Claim)?$|(?:List|Patch)$/;
// The schema does not say which kinds have no namespace.
const CLUSTER_SCOPED = new Set(
  `APIService CertificateSigningRequest ClusterRole ClusterRoleBinding ClusterTrustBundle CustomResourceDefinition
  DeviceClass FlowSchema IPAddress IngressClass MutatingAdmissionPolicy MutatingAdmissionPolicyBinding
  MutatingWebhookConfiguration Namespace Node PodSecurityPolicy PriorityClass PriorityLevelConfiguration ResourceSlice
  RuntimeClass ServiceCIDR ValidatingAdmissionPolicy ValidatingAdmissionPolicyBinding
  ValidatingWebhookConfiguration`.split(/\s+/),
);

const schema = JSON.parse(readFileSync(providerSchemaPath(), 'utf8'));
const sdkFolders = RELEASES.map((release) =>
  downloadGoModule(`github.com/pulumi/pulumi-kubernetes/sdk/v${release[0]}@v${release}`),
);

/** From `kubernetes:rbac.authorization.k8s.io/v1:Role` to `rbac/v1:Role`. */
function keyOf(token) {
  const [, module, name] = token.split(':');
  return `${schema.language.go.moduleToPackage[module] ?? module}:${name}`;
}

const packages = new Map();

/** The fields of an `…Args` struct, by their JSON names, as Go types. */
function goFields(folder, key, isResource) {
  const [module, name] = key.split(':');
  const path = join(folder, 'go/kubernetes', module);
  if (!packages.has(path)) packages.set(path, structsIn(path));
  const isAlsoResource = !isResource && packages.get(path).has(`${name}TypeArgs`);
  return packages.get(path).get(`${name}${isAlsoResource ? 'Type' : ''}Args`);
}

function structsIn(path) {
  const structs = new Map();
  for (const file of existsSync(path) ? readdirSync(path) : []) {
    const text = readFileSync(join(path, file), 'utf8');
    for (const [, name, body] of text.matchAll(/^type (\w+) struct \{\n((?:[\t\n].*\n)*?)\}/gm))
      structs.set(name, new Map(Array.from(body.matchAll(/^\t(\w+) +(?:\w+\.)?(\w+)/gm), (match) => match.slice(1))));
  }
  return structs;
}

const types = new Map();

/** `json` stands for all that the converter writes no typed code for. */
function shapeOf({ type, items, additionalProperties, oneOf, $ref }) {
  if (oneOf) {
    const options = oneOf.map((option) => option.type ?? option.$ref).join();
    if (options === 'integer,string') return 'int-or-string';
    return /^string,.*SpecType$/.test(options) ? 'string' : 'json';
  }
  if ($ref) {
    if (!$ref.startsWith('#/types/') || $ref.endsWith(':JSONSchemaProps')) return 'json';
    const token = $ref.slice('#/types/'.length);
    if (!types.has(keyOf(token))) {
      types.set(keyOf(token), undefined);
      types.set(keyOf(token), classOf(token, schema.types[token].properties, schema.types[token].required, false));
    }
    return keyOf(token);
  }
  if (type === 'object') return additionalProperties?.type === 'string' ? '{string}' : 'json';
  if (type !== 'array') return type === 'number' ? 'json' : type;
  return shapeOf(items) === 'json' ? 'json' : `[${shapeOf(items)}]`;
}

function classOf(token, properties = {}, required = [], isResource) {
  const structs = new Map(RELEASES.map((release, at) => [release, goFields(sdkFolders[at], keyOf(token), isResource)]));
  const present = RELEASES.filter((release) => structs.get(release));
  const fields = {};
  for (const [name, property] of Object.entries(properties)) {
    if (name === 'status' && 'apiVersion' in properties) continue;
    const shape = shapeOf(property);
    const goType = (release) => structs.get(release).get(name[0].toUpperCase() + name.slice(1));
    const className = /:(\w+)/.exec(shape)?.[1];
    const isSame = new RegExp(className ? `^${className}(?:Type)?(?:Ptr|Array)?Input$` : '.');
    const absentIn = present.filter((release) => !isSame.test(goType(release) ?? ''));
    // Go spells an optional scalar or object as a pointer, and tells nothing of the others.
    const isTold = !/^[[{]|json|int-or-string/.test(shape);
    const having = present.filter((release) => !absentIn.includes(release));
    const requiredIn = having.filter((release) =>
      isTold ? !/PtrInput$/.test(goType(release)) : required.includes(name),
    );
    const facts = {
      required: requiredIn.length === 0 ? undefined : requiredIn.length === having.length || requiredIn,
      absentIn: absentIn.length > 0 ? absentIn : undefined,
    };
    fields[name] = facts.required || facts.absentIn ? { shape, ...facts } : shape;
  }
  return { in: present.length < RELEASES.length ? present : undefined, fields };
}

const resources = Object.entries(schema.resources)
  .filter(([token]) => !LEFT_OUT.test(token.slice('kubernetes:'.length)))
  .map(([token, { inputProperties, requiredInputs }]) => [
    keyOf(token),
    {
      apiVersion: token.split(':')[1].replace(/^core\//, ''),
      clusterScoped: CLUSTER_SCOPED.has(token.split(':')[2]) || undefined,
      ...classOf(token, inputProperties, requiredInputs, true),
    },
  ]);

const section = (entries) =>
  `{\n${entries.map(([key, value]) => `    ${JSON.stringify(key)}: ${JSON.stringify(value)}`).join(',\n')}\n  }`;

writeFileSync(
  new URL('../schemas/sdk-kinds.json', import.meta.url),
  `{
  "about": "Input types of the other built-in kinds, from the schema of pulumi-kubernetes ${PROVIDER_RELEASE}. Written by scripts/derive-sdk-kinds.mjs.",
  "resources": ${section(resources)},
  "types": ${section([...types].sort(([a], [b]) => (a < b ? -1 : 1)))}
}
`,
);
