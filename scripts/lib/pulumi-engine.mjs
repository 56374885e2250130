// Pulumi's engine, its YAML host and the Kubernetes provider, built from Go modules into the tools cache.
import { execFileSync } from 'node:child_process';
import { chmodSync, cpSync, existsSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { toolsDirectory } from './tools.mjs';

export const PROVIDER_RELEASE = '4.24.1';
const PROVIDER = 'github.com/pulumi/pulumi-kubernetes/provider/v4';
// The provider's module has no tags. This commit follows the release above.
const PROVIDER_VERSION = 'v4.0.0-20260115033456-f47bc2d6f199';
const PROVIDER_MAIN = 'cmd/pulumi-resource-kubernetes';
const YAML_HOST = 'github.com/pulumi/pulumi-yaml';
const YAML_HOST_VERSION = 'v1.25.0';

/** By name: the main package, and the variable that holds its version. The provider's module pins the engine. */
const PROGRAMS = {
  'pulumi-resource-kubernetes': [`./${PROVIDER_MAIN}`, `${PROVIDER}/pkg/version.Version=v${PROVIDER_RELEASE}`],
  pulumi: [
    'github.com/pulumi/pulumi/pkg/v3/cmd/pulumi',
    'github.com/pulumi/pulumi/sdk/v3/go/common/version.Version=v3.215.0',
  ],
  'pulumi-language-yaml': [
    `${YAML_HOST}/cmd/pulumi-language-yaml`,
    `${YAML_HOST}/pkg/version.Version=${YAML_HOST_VERSION}`,
  ],
};

/** Builds that share these share Go's cache. Optimising would take minutes more. */
export const GO_ENVIRONMENT = { CGO_ENABLED: '0', GOFLAGS: '-mod=mod -buildvcs=false', GOGC: '400' };
export const GO_BUILD = ['build', '-gcflags=all=-N -l -dwarf=false'];

const home = join(toolsDirectory, `pulumi-${PROVIDER_VERSION}`);

function go(args, cwd) {
  const env = { ...process.env, ...GO_ENVIRONMENT };
  return execFileSync('go', args, { cwd, env, encoding: 'utf8', stdio: ['ignore', 'pipe', 2] });
}

/** Returns the module's folder in Go's cache. */
export function downloadGoModule(module) {
  mkdirSync(home, { recursive: true });
  return JSON.parse(go(['mod', 'download', '-json', module], home)).Dir;
}

export const providerSchemaPath = () =>
  join(downloadGoModule(`${PROVIDER}@${PROVIDER_VERSION}`), PROVIDER_MAIN, 'schema.json');

/** A copy of the provider's module that builds outside its repository, and that also requires the YAML host. */
export function engineModule() {
  const folder = join(home, 'module');
  const main = (name) => join(folder, PROVIDER_MAIN, name);
  if (existsSync(main('schema-embed.json'))) return folder;
  rmSync(folder, { recursive: true, force: true });
  cpSync(downloadGoModule(`${PROVIDER}@${PROVIDER_VERSION}`), folder, { recursive: true });
  for (const path of ['', ...readdirSync(folder, { recursive: true })]) chmodSync(join(folder, path), 0o755);
  const edits = ['-dropreplace=github.com/pulumi/pulumi-kubernetes/sdk/v4', '-toolchain=none'];
  go(['mod', 'edit', ...edits, `-require=${YAML_HOST}@${YAML_HOST_VERSION}`], folder);
  cpSync(main('terraform-mapping.json'), main('terraform-mapping-embed.json'));
  const schema = JSON.parse(readFileSync(main('schema.json'), 'utf8'));
  writeFileSync(main('schema-embed.json'), JSON.stringify({ ...schema, version: PROVIDER_RELEASE }));
  return folder;
}

/** Builds what the cache lacks, and returns the folder with the three programs. */
export function engineTools() {
  const bin = join(home, 'bin');
  for (const [name, [main, version]] of Object.entries(PROGRAMS)) {
    if (existsSync(join(bin, name))) continue;
    console.error(`Building ${name} into ${bin}`);
    go([...GO_BUILD, `-ldflags=-s -w -X ${version}`, '-o', join(bin, name), main], engineModule());
  }
  return bin;
}
