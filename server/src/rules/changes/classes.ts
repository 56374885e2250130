// A class that leaves the files while something still names it.
import { subjectOf } from '../../account/wording';
import { KIND_INFO } from '../../catalog/kinds';
import { isPatch } from '../../model/certainty';
import { classField } from '../../model/binding-spec';
import type { KubeObject } from '../../model/objects';
import { cached } from '../../text/cached';
import { addTo } from '../../text/lists';
import { folderOf, isInside } from '../../text/uris';
import { listed, capitalised } from '../../text/wording';
import { CLAIM, DEFAULT_CLASSES, defaultMarkOf, VOLUME } from '../../workspace/keys';
import { referencesOf } from '../../workspace/references';
import type { Workspace } from '../../workspace/workspace';
import type { Rule } from '../rule';
import type { ChangeCheck, ChangeContext } from './finding';

const classRemoved: Rule = {
  code: 'class-removed',
  severity: 'warning',
  summary: 'A class is removed or renamed while objects still name it.',
  description:
    'Volumes that exist keep working, but they can no longer grow, and a new claim of that class stays Pending. A claim cannot be pointed at another class, so keep the old one for as long as it has users.',
};

const MAX_NAMED_USERS = 3;

const OF_DEFAULT_CLASS = '';

/** By the kind and name of what they refer to. */
const usersByClass = cached((workspace: Workspace) => {
  const users = new Map<string, KubeObject[]>();
  for (const object of workspace.objects()) {
    if (isPatch(object) || object.kind === VOLUME) continue;
    for (const { kind, field } of referencesOf(object)) addTo(users, `${kind} ${field.string}`, object);
    if (object.kind === CLAIM && classField(object).absent) addTo(users, OF_DEFAULT_CLASS, object);
  }
  return users;
});

function usersOf(removed: KubeObject, { earlier, current }: ChangeContext): KubeObject[] {
  const wasDefault = removed.kind === 'StorageClass' && defaultMarkOf(removed) !== undefined;
  const users = usersByClass(current);
  const lacksDefault = (claim: KubeObject): boolean =>
    current.lookupFrom(claim).findNearest(DEFAULT_CLASSES, '').length === 0;
  return [
    ...(users.get(`${removed.kind} ${removed.name}`) ?? []),
    ...(wasDefault ? (users.get(OF_DEFAULT_CLASS) ?? []).filter(lacksDefault) : []),
  ].filter((object) => earlier.reaches(object, removed));
}

/** The same edit installs a chart beside it, or gives its name to values, so a chart that we do not know may define it. */
function mayComeFromChart({ name, chunk }: KubeObject, { earlier, current, changed }: ChangeContext): boolean {
  const linesOf = (text = ''): string[] => text.split('\n').map((line) => line.trim().replace(/^- +|["']/g, ''));
  const files = [...changed].flatMap((uri) => current.sourceFile(uri) ?? []);
  return files.some(({ uri, text, objects }) => {
    const before = earlier.sourceFile(uri)?.text;
    if (objects.some(({ role }) => role === 'storage')) return false;
    const known = new Set(linesOf(before));
    const isBeside = isInside(folderOf(chunk.uri), uri);
    return linesOf(text).some(
      (line) =>
        !known.has(line) && (line === `name: ${name}` || (isBeside && /^(?:helmCharts|chart|chartRef):/.test(line))),
    );
  });
}

export const checkClassRemoval: ChangeCheck = {
  rules: [classRemoved],
  run(outcome, context) {
    const { before, after: renamed, action, isDump } = outcome;
    const isClass = KIND_INFO.get(before.kind)?.isShared && before.kind.endsWith('Class');
    if (!isClass || isDump || action !== 'deleted') return [];
    const users = [...new Set(usersOf(before, context).map((user) => subjectOf(user.owner ?? user)))];
    if (users.length === 0 || (!renamed && mayComeFromChart(before, context))) return [];
    const named =
      users.length > MAX_NAMED_USERS
        ? [...users.slice(0, MAX_NAMED_USERS), `${users.length - MAX_NAMED_USERS} more`]
        : users;
    const effect =
      before.kind === 'StorageClass'
        ? 'Their volumes keep working but cannot grow, and new claims stay Pending'
        : 'New objects that name it will wait for it';
    return [
      {
        rule: classRemoved,
        outcome,
        at: renamed?.root.at('metadata.name'),
        was: renamed && before.root.at('metadata.name'),
        restore: renamed && { value: before.name },
        detail: `${capitalised(subjectOf(before))} is ${renamed ? 'renamed' : 'removed'}, but ${listed(named, 'and')} still ${users.length === 1 ? 'uses' : 'use'} it. ${effect}.`,
      },
    ];
  },
};
