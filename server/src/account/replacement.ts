// The settings under which a tool deletes an object in order to apply it.
import type { Build } from '../derive/builds/build';
import type { Field } from '../model/field';
import { applierOf, describeApplied, wordFor, type Applied } from './applied';
import { fingerprintOf, hasSameValues } from './content';
import { argoOption, argoSyncOption, fluxMark, listingAnnotation, settingText } from './marks';
import type { Cause, Tool } from './outcome';

const appliesAs = (resource: Applied, tool: Tool): boolean => [tool, 'manual'].includes(applierOf(resource));

function causeFor({ owner }: Applied, tool: Tool, setting: Field, text: string): Cause {
  return { tool, owner: owner && describeApplied(owner), setting, text };
}

/** For an update that the server refuses as invalid. The object in the cluster still has its old marks and owner. */
export function forcing(before: Applied, after: Applied): Cause | undefined {
  const instead = `deletes ${wordFor(before)} and creates it again, in place of the update that is refused.`;
  if (appliesAs(after, 'flux')) {
    const mark = fluxMark(after, 'force', 'enabled') ?? fluxMark(before, 'force', 'enabled');
    const had = mark && !fluxMark(after, 'force', 'enabled') ? ', which the object in the cluster still has' : '';
    if (mark) return causeFor(after, 'flux', mark, `With ${settingText(mark)}${had}, Flux ${instead}`);
    for (const { owner } of [after, before]) {
      const force = owner?.root.at('spec.force');
      if (owner && force?.boolean)
        return causeFor(after, 'flux', force, `With force: true on ${describeApplied(owner)}, Flux ${instead}`);
    }
  }
  const option = appliesAs(after, 'argo') ? argoSyncOption(after, 'Force=true') : undefined;
  return option && causeFor(after, 'argo', option, `With the sync option Force=true, Argo CD ${instead}`);
}

const contentsOf = ({ resources }: Build): string =>
  resources
    .map(({ node }) => fingerprintOf(node))
    .sort()
    .join();

/** Whether the edit has the object's tool apply anything, be it another object. */
function isSynced(before: Applied, after: Applied): boolean {
  if (!hasSameValues(before.root.node, after.root.node)) return true;
  if (!hasSameValues(before.owner?.root.get('spec').node, after.owner?.root.get('spec').node)) return true;
  const { build } = before;
  if (!build || !after.build || build === after.build || after.object?.declaredBy) return false;
  return contentsOf(build) !== contentsOf(after.build);
}

const ARGO_HOOKS = ['PreSync', 'Sync', 'PostSync', 'SyncFail', 'PreDelete', 'PostDelete'];
const UPGRADE_HOOKS = ['pre-upgrade', 'post-upgrade'];
const INSTALL_HOOKS = ['pre-install', 'post-install'];

function asHook(before: Applied, after: Applied): Cause | undefined {
  const tool = applierOf(after);
  const helmHook = (resource: Applied, hooks: readonly string[]): Field | undefined =>
    listingAnnotation(resource, 'helm.sh/hook', hooks);
  const argoHook = appliesAs(after, 'argo') && listingAnnotation(after, 'argocd.argoproj.io/hook', ARGO_HOOKS);
  // Argo CD knows no install, and runs Helm's hooks at every sync.
  const hook = argoHook || (tool === 'argo' ? helmHook(after, [...UPGRADE_HOOKS, ...INSTALL_HOOKS]) : undefined);
  if (hook)
    return causeFor(
      after,
      'argo',
      hook,
      `With ${settingText(hook)} it is a hook, which Argo CD deletes and creates again at every sync.`,
    );
  if (!appliesAs(after, 'helm')) return undefined;
  // An upgrade also deletes an object that has become a hook, since hooks are no part of a release.
  const helmsOwn = helmHook(
    after,
    helmHook(before, INSTALL_HOOKS) ? UPGRADE_HOOKS : [...UPGRADE_HOOKS, ...INSTALL_HOOKS],
  );
  return (
    helmsOwn &&
    causeFor(after, 'helm', helmsOwn, `With ${settingText(helmsOwn)} it is a hook, which Helm deletes at this upgrade.`)
  );
}

/** For any sync, whether or not the object itself is edited. */
export function replacing(before: Applied, after: Applied): Cause | undefined {
  const force = appliesAs(after, 'argo') ? argoSyncOption(after, 'Force=true') : undefined;
  const text = `With the sync options Force=true and Replace=true, Argo CD deletes ${wordFor(before)} and creates it again at every sync.`;
  const cause =
    force && argoSyncOption(after, 'Replace=true') ? causeFor(after, 'argo', force, text) : asHook(before, after);
  return cause && isSynced(before, after) ? cause : undefined;
}

/** The option by which Argo CD replaces a claim, which would clear the volume's name that the binder filled in. */
export function plainReplace(before: Applied, after: Applied): Field | undefined {
  const isBinderSet = after.kind === 'PersistentVolumeClaim' && !after.root.at('spec.volumeName').present;
  const isExempt = !appliesAs(after, 'argo') || argoOption(after, 'Replace=false') !== undefined;
  const option = isBinderSet && !isExempt ? argoSyncOption(after, 'Replace=true') : undefined;
  const isNew = !argoSyncOption(before, 'Replace=true');
  return option && (isNew || !hasSameValues(before.root.node, after.root.node)) ? option : undefined;
}
