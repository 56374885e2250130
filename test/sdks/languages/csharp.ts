import { join } from 'node:path';
import { globSync } from 'tinyglobby';
import { condaEnvironment } from '../../../scripts/lib/tools.mjs';
import { csharpSdk } from '../stand-ins/csharp';
import { readOwn, run, writeFiles } from '../support/programs';

const RELEASES = { 3: '3.30.2', 4: '4.32.0' };
const RUNTIME = { runtimeOptions: { tfm: 'net10.0', framework: { name: 'Microsoft.NETCore.App', version: '10.0.0' } } };

export async function csharp(programs, root) {
  const home = join(condaEnvironment('dotnet', ['dotnet-sdk=10']), '../lib/dotnet');
  const env = {
    DOTNET_CLI_TELEMETRY_OPTOUT: '1',
    DOTNET_NOLOGO: '1',
    DOTNET_SYSTEM_GLOBALIZATION_INVARIANT: '1',
    DOTNET_CLI_HOME: root,
    DOTNET_ROOT: home,
  };
  const dotnet = (cwd, args, more = {}) => run(join(home, 'dotnet'), args, { cwd, env: { ...env, ...more } });
  const inHome = (pattern) => globSync(pattern, { cwd: home, absolute: true });
  const references = inHome('packs/Microsoft.NETCore.App.Ref/*/ref/*/*.dll').map((path) => `-r:${path}`);
  const compile = (cwd, args) =>
    dotnet(cwd, [...inHome('sdk/*/Roslyn/bincore/csc.dll'), '-nologo', '-nullable:enable', ...args, ...references]);

  await dotnet(root, ['format', 'whitespace', '--folder', '--verify-no-changes']);
  for (const [sdk, release] of Object.entries(RELEASES)) {
    const sources = [
      { path: 'Pulumi.cs', text: readOwn('stand-ins/Pulumi.cs') },
      { path: 'Kubernetes.cs', text: csharpSdk(release) },
    ];
    await compile(root, ['-target:library', `-out:Sdk${sdk}.dll`, ...writeFiles(join(root, 'stand-ins'), sources)]);
  }
  return async ({ label, path, sdk, config }) => {
    // C# 10 is that of .NET 6, the oldest that the SDK runs on.
    await compile(root, ['-langversion:10', '-warnaserror', `-out:${label}.dll`, `-r:Sdk${sdk}.dll`, path]);
    writeFiles(root, [{ path: `${label}.runtimeconfig.json`, text: JSON.stringify(RUNTIME) }]);
    return JSON.parse(await dotnet(root, [`${label}.dll`], { PULUMI_CONFIG: JSON.stringify(config) }));
  };
}
