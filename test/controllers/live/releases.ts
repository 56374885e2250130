import { after, before, describe, test } from 'node:test';
import { RELEASES, startControllers } from './controllers';

/** KUBESTOW_ONLY picks cases by a regular expression, which is matched with texts like `Flux 2.9: flux 12: grow a claim`. */
const ONLY = new RegExp(process.env.KUBESTOW_ONLY ?? '');

/** Makes a test of each case, for each release of the case's tool. */
export function underEachRelease(cases, run) {
  for (const release of RELEASES) {
    const own = cases.filter(
      ({ name, tool, onlyOn = release.name }) =>
        tool === release.tool && onlyOn === release.name && ONLY.test(`${release.name}: ${name}`),
    );
    if (own.length === 0) continue;
    // A case mostly waits, so many run at once.
    describe(release.name, { concurrency: 20 }, () => {
      let controllers;
      before(async () => (controllers = await startControllers(release)));
      after(() => controllers?.stop());
      for (const one of own) test(one.name, () => run(one, controllers, release.name));
    });
  }
}
