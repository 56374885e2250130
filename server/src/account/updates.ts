// What applying an object's new version does to the one in the cluster.
import type { KubeObject } from '../model/objects';
import { secretIn } from '../model/secrets';
import { quoted } from '../text/wording';
import { CLAIM } from '../workspace/keys';
import { applierOf, type Applied } from './applied';
import { hasSameValues } from './content';
import type { Fate } from './fates';
import { fluxSkip, helmHook, settingText } from './marks';
import type { Cause, JudgedRefusal } from './outcome';
import { stopsUpdate } from './outcomes';
import { judgeUpdate, operatorEffectOf } from './refusals';
import { forcing, plainReplace, replacing } from './replacement';
import type { Sides } from './sides';

export interface Update {
  readonly refusals: readonly JudgedRefusal[];
  /** Set where the object is replaced or skipped, and not updated. */
  readonly fate?: Fate;
}

const PLAIN: Update = { refusals: [] };

const replaced = (cause: Cause, isCertain = true): Fate => ({
  action: 'deleted',
  change: 'replacement',
  cause,
  isCertain,
});

const REPLACE_TEXT =
  'With the sync option Replace=true, Argo CD sends the claim without the volumeName that binding filled in, so a bound claim refuses it and the sync fails. Use ServerSideApply=true, or give this claim Replace=false.';

/** Objects are matched by the text that stands in for a secret, so another real name would pass for the same. */
function renamingSecret(old: KubeObject, now: KubeObject): Fate | undefined {
  for (const path of ['metadata.name', 'metadata.namespace']) {
    const was = old.root.at(path);
    const setting = now.root.at(path);
    const secret = secretIn(setting.node) ?? secretIn(was.node);
    if (secret === undefined || !was.present || hasSameValues(was.node, setting.node)) continue;
    const text = `Its ${path} comes from the Secret ${quoted(secret)} and changes. That makes a new object, and the old one may be deleted.`;
    return { action: 'not-judged', change: 'edit', cause: { tool: 'kubernetes', setting, text }, isCertain: false };
  }
  return undefined;
}

/** The mark by which a tool leaves the object in the cluster as it is. */
function whySkipped(before: Applied, after: Applied): Cause | undefined {
  const applier = applierOf(after);
  const hook = applier === 'helm' && helmHook(before) ? helmHook(after) : undefined;
  if (hook) return { tool: 'helm', setting: hook, text: `Helm does not update it, since it has ${settingText(hook)}.` };
  const skip = ['flux', 'manual'].includes(applier) ? fluxSkip(after) : undefined;
  return skip && { tool: 'flux', setting: skip, text: `Flux does not update it, since it has ${settingText(skip)}.` };
}

export function updateOf(before: Applied, after: Applied, isDump: boolean, sides: Sides, isAmbiguous = false): Update {
  const old = before.object as KubeObject;
  const now = after.object as KubeObject;
  if (now.role !== 'storage' && now.kind !== 'StatefulSet') return PLAIN;
  const renaming = renamingSecret(old, now);
  if (renaming) return { refusals: [], fate: renaming };
  const replacement = replacing(before, after);
  if (replacement) return { refusals: [], fate: replaced(replacement) };
  const option = plainReplace(before, after);
  if (!isDump && !option && hasSameValues(old.root.node, now.root.node)) return PLAIN;

  const skip = whySkipped(before, after);
  if (skip) return { refusals: [], fate: { action: 'kept', change: 'edit', cause: skip, isCertain: true } };
  const edit = { before: old, after: now, isDump, release: sides.releaseOf(now) };
  const refusals = old.chunk.broken || now.chunk.broken ? [] : judgeUpdate(edit, sides, isAmbiguous);
  for (const refusal of refusals) {
    const operator = operatorEffectOf(edit, refusal);
    if (operator?.effect !== 'deletes') continue;
    const cause = {
      tool: 'operator',
      owner: now.declaredBy?.label,
      setting: operator.setting,
      text: operator.reason,
    } as const;
    return { refusals, fate: replaced(cause) };
  }
  const force = forcing(before, after);
  if (force) {
    // Admission forbids a claim to grow. That is no invalid update, so it is not forced.
    const invalid = refusals.filter(({ reason, likelihood }) => reason !== 'grows' && likelihood !== 'unlikely');
    const isMalformed = sides.mistakesOf(now).some(({ type }) => type === 'value');
    if (invalid.length > 0 || isMalformed)
      return { refusals: invalid, fate: replaced(force, isMalformed || invalid.some(stopsUpdate)) };
  }
  if (!option || now.kind !== CLAIM) return { refusals };
  const cleared = { steps: ['spec', 'volumeName'], was: undefined, now: undefined, reason: 'unbinds' } as const;
  return { refusals: [...refusals, { ...cleared, edit, likelihood: 'likely', text: REPLACE_TEXT, at: option }] };
}
