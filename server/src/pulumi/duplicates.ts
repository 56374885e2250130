// A program can hold an object only once.
import { listSome } from '../text/wording';
import type { ConversionLog } from './log';
import type { Member } from './model';
import { resourceKey } from './names';
import { OPTION_NAMES, type PulumiOptions } from './options';
import type { ResourceInput } from './read/resource-input';
import { describeFound } from './read/found';

const MAX_FILES_NAMED = 10;

/** What the members say, whatever their comments and the order of their keys. */
const contentOf = (members: readonly Member[]): unknown[] =>
  members
    .toSorted((a, b) => (a.key < b.key ? -1 : 1))
    .map(({ key, value }) => [key, value.kind === 'scalar' ? (value.parts ?? value.value) : contentOf(value.members)]);

const fingerprint = ({ apiVersion, inputs }: ResourceInput): string => JSON.stringify([apiVersion, contentOf(inputs)]);

function whereIs({ reporter, root }: ResourceInput): string {
  const place = reporter.placeOf(root.keySpan);
  return place ? `${place.source}:${place.range.start.line + 1}` : 'another place';
}

/** A kustomization's label where it built the object, since one base may be in several. */
const fileOf = ({ object, reporter, root }: ResourceInput): string =>
  object.build?.label ?? reporter.placeOf(root.keySpan)?.source ?? '';

function adviseOn(clashing: readonly ResourceInput[], { frontEnd = 'command' }: PulumiOptions): string {
  const files = [...new Set(clashing.map(fileOf))];
  const ways = files.length > 1 ? 'Convert them one by one' : 'Rename or merge them';
  return `A program can hold an object only once, and ${listSome(files, 'and', MAX_FILES_NAMED)} ${files.length > 1 ? 'define' : 'defines'} the same ones differently. ${ways}, or ${OPTION_NAMES[frontEnd].duplicates}.`;
}

/** Equal copies count once. Of copies that differ, the options say which is kept; without that, conversion stops. */
export function withoutDuplicates(
  all: readonly ResourceInput[],
  options: PulumiOptions,
  log: ConversionLog,
): { readonly kept: ResourceInput[]; readonly hasClash: boolean } {
  const keyOf = (input: ResourceInput): string => resourceKey({ ...input, namespace: input.targetNamespace });
  const keptByKey = new Map(
    (options.duplicates === 'last' ? all : all.toReversed()).map((each) => [keyOf(each), each]),
  );
  const clashing: ResourceInput[] = [];
  for (const input of all) {
    const kept = keptByKey.get(keyOf(input));
    if (!kept || kept === input) continue;
    const { reporter, root, patch, name, generateName, object } = input;
    const label = describeFound({ ...input, name: name ?? generateName });
    const builds = object.build && kept.object.build ? `, for ${kept.object.build.label}` : '';
    const also = `${label} is also ${patch ? 'patched' : 'declared'} at ${whereIs(kept)}${builds}`;
    // Two objects with one generateName are two objects.
    if (name && fingerprint(input) === fingerprint(kept))
      reporter.say('note', root.keySpan, `${also}, with the same content, so it is converted once.`);
    else if (options.duplicates)
      reporter.say('warning', root.keySpan, `${also}. That one is converted, and this one is left out.`);
    else {
      reporter.say('error', root.keySpan, `${also}.`);
      clashing.push(kept, input);
    }
  }
  if (clashing.length > 0) log.add({ severity: 'error', message: adviseOn(clashing, options) });
  return { kept: all.filter((input) => keptByKey.get(keyOf(input)) === input), hasClash: clashing.length > 0 };
}
