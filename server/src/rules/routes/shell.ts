// Puts kubectl commands together into the lines of a script.
import { commandOn, mergePatch, type CommandTarget } from '../../cluster/kubectl';
import type { Field } from '../../model/field';
import type { KubeObject } from '../../model/objects';

/** Only what Kubernetes allows in a name or a size reaches a shell. Anything else is left for the user to fill in. */
export const word = (text: string | undefined, standIn: string): string =>
  text !== undefined && /^[a-z0-9][a-zA-Z0-9.-]{0,252}$/.test(text) ? text : standIn;

export interface NamedTarget extends CommandTarget {
  readonly name: string;
}

export const targetOf = ({ kind, name, namespace }: Pick<KubeObject, 'kind' | 'name' | 'namespace'>): NamedTarget => ({
  kind,
  name: word(name, 'NAME'),
  namespace: namespace && word(namespace, 'NAMESPACE'),
});

export const targetAt = (root: Field): NamedTarget =>
  targetOf({
    kind: word(root.get('kind').string?.toLowerCase(), 'KIND'),
    name: root.at('metadata.name').string,
    namespace: root.at('metadata.namespace').string,
  });

/** Stands for a shell variable in a command's words until `script` fills it in. No name has underscores. */
export const variable = (name: string): string => `__${name}__`;

const VARIABLE = /__([A-Z]+)__/g;
/** An escaped quote, a text in single quotes, or a variable outside them. */
const SHELL_PART = /\\'|'[^']*'|__[A-Z]+__/g;

export const script = (lines: readonly string[]): string[] =>
  lines.map((line) =>
    line.replace(SHELL_PART, (part) => part.replace(VARIABLE, part.startsWith("'") ? `'"$$$1"'` : '"$$$1"')),
  );

/** Each command runs only if the one before it has succeeded. */
export const chained = (commands: readonly string[]): string[] =>
  commands.map((command, index) => (index < commands.length - 1 ? `${command} &&` : command));

export const patchSpec = (target: NamedTarget, spec: object, ...flags: string[]): string =>
  commandOn('patch', target, ...flags, ...mergePatch({ spec }));

/** Sets a variable to a field of an object in the cluster. */
export const readInto = (name: string, target: NamedTarget, path: string): string =>
  `${name}=$(${commandOn('get', target, '-o', `jsonpath={.${path}}`)})`;
