// Has `helm` download charts into the cache. Nothing else in Kubestow uses the network.
import { existsSync, mkdtempSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import valid from 'semver/functions/valid';
import type { PullResult } from '../../project/charts';
import type { RemoteChart } from '../../service';
import { archivePathOf, writeCached } from './cache';
import { HelmFailure, runHelm, type Helm } from './helm';

const PULL_SECONDS = 120;
const LOOPBACK = /^(?:localhost|127(?:\.\d+){3}|\[::1\])$/;

/** Throws a `HelmFailure` for an address that would make Helm read the disk or run a plugin. */
function argumentsFor({ repository, name, version }: RemoteChart): string[] {
  const url = URL.canParse(repository) ? new URL(repository) : undefined;
  const ofVersion = version === '' ? [] : [`--version=${version}`];
  if (!/^\w[\w./-]*$/.test(name)) throw new HelmFailure('that is not the name of a chart', true);
  if (url?.protocol === 'http:' || url?.protocol === 'https:')
    return [...ofVersion, `--repo=${repository}`, '--', name];
  if (url?.protocol !== 'oci:') throw new HelmFailure('its repository is not an http, https or oci address', true);
  // As for Docker, a registry on this machine needs no certificate.
  const transport = LOOPBACK.test(url.hostname) ? ['--plain-http'] : [];
  return [...ofVersion, ...transport, '--', `${repository.replace(/\/+$/, '')}/${name}`];
}

/** An exact version is pulled once. A range is pulled each time, since it may have come to mean another version. */
export async function pull(helm: Helm, chart: RemoteChart): Promise<PullResult> {
  const path = archivePathOf(chart);
  if (valid(chart.version) && existsSync(path)) return { chart, outcome: 'cached' };
  const folder = mkdtempSync(join(tmpdir(), 'kubestow-'));
  try {
    // The user's own environment holds the logins to their registries.
    const env = { ...process.env, KUBECONFIG: join(folder, 'none'), HELM_NO_PLUGINS: '1' };
    await runHelm(helm, ['pull', ...argumentsFor(chart)], { cwd: folder, env, seconds: PULL_SECONDS });
    const [archive] = readdirSync(folder);
    if (archive === undefined) throw new HelmFailure('helm saved no file', true);
    writeCached(path, readFileSync(join(folder, archive)));
    return { chart, outcome: 'pulled' };
  } catch (error) {
    if (!(error instanceof HelmFailure)) throw error;
    return { chart, outcome: 'failed', cause: error.message };
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}
