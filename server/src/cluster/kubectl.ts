// kubectl command lines that a name from a file cannot break out of.
import { KIND_INFO } from '../catalog/kinds';
import type { KubeObject } from '../model/objects';

export interface CommandTarget {
  readonly kind: string;
  readonly name: string | undefined;
  readonly namespace?: string;
}

/** One word for a POSIX shell. */
export function shellWord(text: string): string {
  return /^[\w./:,][\w./:,=-]*$|^-[\w=./-]+$/.test(text) ? text : `'${text.replaceAll("'", "'\\''")}'`;
}

// No object can have such a name, and no quoting would make it safe to paste into a terminal.
const isUnusable = (text: string): boolean => text.length > 253 || /[\p{C}\p{Zl}\p{Zp}]/u.test(text);

function namespaceOption(namespace: string | undefined): string[] {
  if (!namespace) return [];
  return namespace.startsWith('-') ? [`--namespace=${namespace}`] : ['-n', namespace];
}

const resourceOf = (kind: string): string => KIND_INFO.get(kind)?.shortName ?? kind.toLowerCase();

/** For words that are known to be usable. */
export function commandLine(
  words: readonly string[],
  namespace: string | undefined,
  rest: readonly string[] = [],
): string {
  return ['kubectl', ...words, ...namespaceOption(namespace), ...rest].map(shellWord).join(' ');
}

/** For a target whose name is known to be usable. */
export function commandOn(verb: string, { kind, name = '', namespace }: CommandTarget, ...rest: string[]): string {
  // Quotes do not stop kubectl from taking a leading dash for an option.
  const target = name.startsWith('-') ? [`${resourceOf(kind)}/${name}`] : [resourceOf(kind), name];
  return commandLine([verb, ...target], namespace, rest);
}

/** Undefined where the target's name is not known. */
export function kubectl(verb: string, target: CommandTarget, ...rest: string[]): string | undefined {
  const { name, namespace = '' } = target;
  return !name || [name, namespace, ...rest].some(isUnusable) ? undefined : commandOn(verb, target, ...rest);
}

export const kubectlDescribe = (target: CommandTarget): string | undefined => kubectl('describe', target);
export const getYaml = (target: CommandTarget): string | undefined => kubectl('get', target, '-o', 'yaml');

const NAMESPACE_EVIDENCE =
  'pvc,pv,storageclass,volumeattachment,pod,statefulset,resourcequota,events,node,csinode,csidriver';

/** Fetches all that can bear on the storage of one namespace, so that its output needs nothing else. */
export function fetchEvidence(namespace: string | undefined): string | undefined {
  if (isUnusable(namespace ?? '')) return undefined;
  return commandLine(['get', NAMESPACE_EVIDENCE], namespace, ['-o', 'yaml']);
}

export const mergePatch = (change: object): string[] => ['--type=merge', '-p', JSON.stringify(change)];

export function patch(target: CommandTarget, change: object): string | undefined {
  return kubectl('patch', target, ...mergePatch(change));
}

/** Removes the one finalizer, and only if it is still where the dump shows it. */
export function removeFinalizer(object: KubeObject, index: number, finalizer: string): string | undefined {
  const path = `/metadata/finalizers/${index}`;
  return kubectl(
    'patch',
    object,
    '--type=json',
    '-p',
    JSON.stringify([
      { op: 'test', path, value: finalizer },
      { op: 'remove', path },
    ]),
  );
}

export function retain(volumeName: string | undefined): string | undefined {
  return patch({ kind: 'PersistentVolume', name: volumeName }, { spec: { persistentVolumeReclaimPolicy: 'Retain' } });
}
