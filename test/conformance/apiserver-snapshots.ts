// The real definitions of the snapshot kinds. They are another project's, so they are read where they lie.
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { parse } from 'yaml';
import { CORPUS } from '../support/fixtures';

const FOLDER = process.env.KUBESTOW_SNAPSHOT_CRDS ?? join(CORPUS, '../outside/snapshot-crds');

export const needsSnapshotCrds = {
  skip:
    !process.env.KUBESTOW_REQUIRE_CORPUS &&
    !existsSync(FOLDER) &&
    'the snapshot CRDs are absent: set KUBESTOW_SNAPSHOT_CRDS to client/config/crd of external-snapshotter',
};

export const snapshotCrds = () =>
  readdirSync(FOLDER)
    .filter((name) => name.includes('.k8s.io_'))
    .map((name) => parse(readFileSync(join(FOLDER, name), 'utf8')));

export async function installSnapshotKinds(cluster) {
  for (const crd of snapshotCrds()) {
    const created = await cluster.request('POST', '/apis/apiextensions.k8s.io/v1/customresourcedefinitions', crd);
    if (!created.ok) throw new Error(created.body.message);
    const collection = `/apis/${crd.spec.group}/v1/${crd.spec.names.plural}`;
    for (let tries = 0; !(await cluster.request('GET', collection)).ok; tries++) {
      if (tries === 300) throw new Error(`${collection} is not served`);
      await sleep(200);
    }
  }
  // For its first five seconds a definition makes the server delay each create.
  await sleep(5000);
}
