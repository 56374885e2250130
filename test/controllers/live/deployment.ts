// One run of a scenario: a repository of its own, which the controllers follow.
import assert from 'node:assert/strict';
import { CHART_HOST, GIT_HOST, IN_CLUSTER, RUN } from '../scenarios/objects';
import { apiPathOf } from './mirror';
import { settled, stateOf, until } from './waiting';

/** The annotation that stands in for the webhook of a git host. */
const WAKE_UP = {
  GitRepository: () => ({ 'reconcile.fluxcd.io/requestedAt': String(Date.now()) }),
  Application: () => ({ 'argocd.argoproj.io/refresh': 'normal' }),
  ApplicationSet: () => ({ 'argocd.argoproj.io/application-set-refresh': 'true' }),
};

export class Deployment {
  constructor(controllers) {
    this.controllers = controllers;
    this.run = controllers.nextRun();
  }

  /** Gives a text this run's names, and points every URL in it at the test's server. */
  localised(text) {
    const { url } = this.controllers.repositories;
    const own = text.replaceAll(RUN, this.run).replaceAll(GIT_HOST, url).replaceAll(CHART_HOST, url);
    assert.doesNotMatch(own.replaceAll(url, '').replaceAll(IN_CLUSTER, ''), /:\/\//);
    return own;
  }

  objects(...kinds) {
    return this.controllers.mirror.objectsOf(this.run, ...kinds);
  }

  /** The claims that are not being deleted, by `namespace/name` as the scenario writes it. */
  claims() {
    const living = this.objects('PersistentVolumeClaim').filter(({ metadata }) => !metadata.deletionTimestamp);
    const keyOf = ({ metadata }) => `${metadata.namespace}/${metadata.name}`.replaceAll(this.run, RUN);
    return new Map(living.map((claim) => [keyOf(claim), claim]));
  }

  failing() {
    return this.objects().filter((object) => stateOf(object, this.commit) === 'failed');
  }

  patch(object, change) {
    return this.controllers.cluster.request('PATCH', apiPathOf(object), change, 'application/merge-patch+json');
  }

  async push(files) {
    const own = Object.entries(files).map((entry) => entry.map((text) => this.localised(text)));
    this.commit = await this.controllers.repositories.commit(this.run, Object.fromEntries(own));
    // A real webhook wakes them in no fixed order.
    const sleepers = this.objects(...Object.keys(WAKE_UP)).toSorted(() => Math.random() - 0.5);
    await Promise.all(
      sleepers.map((object) => this.patch(object, { metadata: { annotations: WAKE_UP[object.kind]() } })),
    );
  }

  settle() {
    return settled(() => this.objects(), this.commit);
  }

  /** Resolves once the first commit is applied without error, and every claim is bound. */
  async start({ bootstrap, commits }) {
    await this.push(commits[0]);
    await this.controllers.cluster.kubectl(['create', '--validate=false', '-f', '-'], this.localised(bootstrap));
    const isBound = () =>
      this.claims().size > 0 && [...this.claims().values()].every(({ status }) => status.phase === 'Bound');
    const isUp = () => isBound() && this.failing().length === 0;
    do {
      await until(isUp, () => `The first commit fails: ${JSON.stringify(this.failing().map(({ status }) => status))}`);
      await this.settle();
    } while (!isUp());
  }

  /** Keeps the controllers from spending more time on this run. */
  async retire() {
    const resting = { metadata: { annotations: { 'argocd.argoproj.io/skip-reconcile': 'true' } } };
    for (const object of this.objects('Application')) await this.patch(object, resting);
    for (const object of this.failing().filter(({ kind }) => kind !== 'Application'))
      await this.patch(object, { spec: { suspend: true } });
  }
}

/** Deploys each commit in turn. Tells which claims the last one lost, and whether a controller failed to apply it. */
export async function judge(controllers, scenario) {
  const deployment = new Deployment(controllers);
  await deployment.start(scenario);
  let before;
  for (const files of scenario.commits.slice(1)) {
    before = deployment.claims();
    await deployment.push(files);
    await deployment.settle();
  }
  const after = deployment.claims();
  const lost = [...before.keys()].filter((key) => after.get(key)?.metadata.uid !== before.get(key).metadata.uid);
  const fails = deployment.failing().length > 0;
  await deployment.retire();
  return { lost: lost.sort(), fails };
}
