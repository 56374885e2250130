import { plan } from '../changes/support';

/** The route of the first entry that stops a case's edit. */
export function routeOf({ newTree, edit }) {
  const tree = newTree();
  const before = tree.files();
  edit(tree);
  return plan(before, tree.files()).entries.find(({ verdict, route }) => verdict === 'stop' && route)?.route;
}

/** Whether the plan of a scenario's last commit stops it, and which of the `lost` claims it does not stop at. */
export function planAgainst({ commits }, lost) {
  const stopped = plan(commits.at(-2), commits.at(-1)).entries.filter(({ verdict }) => verdict === 'stop');
  const atRisk = stopped.filter(({ data }) => data !== 'intact').map(({ namespace, name }) => `${namespace}/${name}`);
  return { isStopped: stopped.length > 0, missed: lost.filter((claim) => !atRisk.includes(claim)) };
}
