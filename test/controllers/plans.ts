import { plan } from '../changes/support';

/** The route of the first entry that stops a case's edit. */
export function routeOf({ newTree, edit }) {
  const tree = newTree();
  const before = tree.files();
  edit(tree);
  return plan(before, tree.files()).entries.find(({ verdict, route }) => verdict === 'stop' && route)?.route;
}
