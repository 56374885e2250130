// A class that leaves the files while something still names it.
import { KIND_INFO } from '../../catalog/kinds';
import { deletionOf } from '../../cluster/updates/pruning';
import { classField } from '../../model/binding-spec';
import type { KubeObject } from '../../model/objects';
import { folderOf, isInside } from '../../text/uris';
import { listed, capitalised } from '../../text/wording';
import { CLAIM, DEFAULT_CLASSES, defaultMarkOf, VOLUME } from '../../workspace/keys';
import { referencesOf } from '../../workspace/references';
import type { Rule } from '../rule';
import { subjectOf, type ChangeCheck, type ChangeContext } from './change';

const classRemoved: Rule = {
  code: 'class-removed',
  severity: 'warning',
  summary: 'A class is removed or renamed while objects still name it.',
  description:
    'Volumes that exist keep working, but they can no longer grow, and a new claim of that class stays Pending. A claim cannot be pointed at another class, so keep the old one for as long as it has users.',
};

const MAX_NAMED_USERS = 3;

function usersOf(removed: KubeObject, { earlier, current }: ChangeContext): KubeObject[] {
  const wasDefault = removed.kind === 'StorageClass' && defaultMarkOf(removed) !== undefined;
  return [...current.objects()].filter((object) => {
    if (object.patch || object.kind === VOLUME) return false;
    const names = referencesOf(object).some(
      ({ kind, field }) => kind === removed.kind && field.string === removed.name,
    );
    if (!names && !(wasDefault && object.kind === CLAIM && classField(object).absent)) return false;
    const lookup = current.lookupFrom(object);
    return earlier.reaches(object, removed) && (names || lookup.findNearest(DEFAULT_CLASSES, '').length === 0);
  });
}

/** The same edit installs a chart beside it, or gives its name to values, so a chart that we do not know may define it. */
function mayComeFromChart({ name, chunk }: KubeObject, { earlier, current }: ChangeContext): boolean {
  const linesOf = (text = ''): string[] => text.split('\n').map((line) => line.trim().replace(/^- +|["']/g, ''));
  return [...current.sourceFiles()].some(({ uri, text, objects }) => {
    const before = earlier.sourceFile(uri)?.text;
    if (before === text || objects.some(({ role }) => role === 'storage')) return false;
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
  run(change, context) {
    const { before, relation, isDump } = change;
    const isClass = KIND_INFO.get(before.kind)?.isShared && before.kind.endsWith('Class');
    if (!isClass || isDump || relation === 'same' || !deletionOf(before, context.earlier, context.current)) return;
    const users = [...new Set(usersOf(before, context).map((user) => subjectOf(user.owner ?? user)))];
    if (users.length === 0 || (relation !== 'renamed' && mayComeFromChart(before, context))) return;
    const named =
      users.length > MAX_NAMED_USERS
        ? [...users.slice(0, MAX_NAMED_USERS), `${users.length - MAX_NAMED_USERS} more`]
        : users;
    const effect =
      before.kind === 'StorageClass'
        ? 'Their volumes keep working but cannot grow, and new claims stay Pending'
        : 'New objects that name it will wait for it';
    const renamed = change.relation === 'renamed' ? change.after : undefined;
    context.report(classRemoved, {
      at: renamed?.root.at('metadata.name'),
      was: renamed && before.root.at('metadata.name'),
      restore: renamed && { value: before.name },
      message: `${capitalised(subjectOf(before))} is ${renamed ? 'renamed' : 'removed'}, but ${listed(named, 'and')} still ${users.length === 1 ? 'uses' : 'use'} it. ${effect}.`,
    });
  },
};
