// What a Patch resource needs to work on an object that somebody else manages.
import { listSome } from '../text/wording';
import { withDefault } from './members';
import { scalar, type Member } from './model';
import type { ResourceInput } from './read/resource-input';
import { describeFound } from './read/found';

const IDENTITY = new Set(['metadata.name', 'metadata.namespace']);

export interface PreparedPatch {
  readonly inputs: readonly Member[];
  readonly retainOnDelete: boolean;
  readonly comments: readonly string[];
}

const leafPaths = (members: readonly Member[], above = ''): string[] =>
  members.flatMap(({ key, value }) =>
    value.kind === 'map' ? leafPaths(value.members, `${above}${key}.`) : above + key,
  );

export function preparePatch(input: ResourceInput): PreparedPatch {
  const { kind, object, root, reporter } = input;
  const fields = leafPaths(input.inputs).filter((path) => !IDENTITY.has(path));
  // Pulumi waits for a patched claim as for a new one: under WaitForFirstConsumer, until it is Pending.
  const isAwaited = object.role === 'storage' ? kind.startsWith('PersistentVolume') : input.isBuiltIn;
  // Deleting a patch removes the fields that it owns, which the server refuses or answers with a default.
  const retainOnDelete = fields.some((path) => !path.startsWith('metadata.'));
  const annotations = [...(isAwaited ? ['skipAwait'] : []), ...(fields.length > 0 ? ['patchForce'] : [])];
  const inputs = annotations.reduce(
    (members, name) => withDefault(members, ['metadata', 'annotations', `pulumi.com/${name}`], scalar('true')),
    input.inputs,
  );
  if (fields.length === 0) return { inputs, retainOnDelete, comments: [] };

  const named = listSome(fields, 'and');
  const onDestroy = retainOnDelete ? 'leaves the object as it is' : 'removes them and leaves the object';
  reporter.say(
    'note',
    root.keySpan,
    `The patch takes over ${named} of ${describeFound(input)} from kubectl or whatever set them before. pulumi destroy ${onDestroy}.`,
  );
  const comments = [
    'patchForce takes these fields over from whatever set them before.',
    `Deleting the patch ${onDestroy}.`,
  ];
  return { inputs, retainOnDelete, comments };
}
