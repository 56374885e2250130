// Pulumi deletes a resource whose logical name has changed. A stack may have been made from the same object as its
// file has it, or as kustomize alone builds it, so the program answers to those names too.
import { quoted } from '../text/wording';
import type { Target } from './model';
import { logicalName } from './names';
import { labelOf } from './read/found';
import type { ResourceInput } from './read/resource-input';

export interface Naming {
  readonly name: string;
  readonly aliases: readonly string[];
}

const typeOf = ({ kind, group, patch }: ResourceInput): string => `${kind}.${group} ${patch}`;

function earlierNamesOf(input: ResourceInput): string[] {
  const names = input.earlierNames.map(({ name, namespace }) =>
    logicalName({ name, namespace: input.namespaced ? namespace : undefined }),
  );
  // A name that still held a variable never converted.
  return [...new Set(names.filter((_, index) => !input.earlierNames[index]?.name.includes('${')))];
}

/** `isProtected` tells the objects whose loss is worth a warning. */
export function namingOf(
  inputs: readonly ResourceInput[],
  { lacksAliases }: Target,
  isProtected: (input: ResourceInput) => boolean,
): Map<ResourceInput, Naming> {
  const claims = new Map<string, number>();
  for (const input of inputs) {
    for (const name of new Set([logicalName(input), ...earlierNamesOf(input)])) {
      const key = `${typeOf(input)} ${name}`;
      claims.set(key, (claims.get(key) ?? 0) + 1);
    }
  }
  const naming = (input: ResourceInput): Naming => {
    const own = logicalName(input);
    const earlier = earlierNamesOf(input);
    // The engine refuses a name that two resources answer to.
    const free = earlier.filter((name) => claims.get(`${typeOf(input)} ${name}`) === 1);
    // The first is the name that kustomize alone gives, where Flux or Argo CD adds to that.
    const kept = input.deployer && free[0] === earlier[0] ? free[0] : undefined;
    const name = lacksAliases ? (kept ?? own) : own;
    const aliases = lacksAliases ? [] : free.filter((each) => each !== own);
    const lost = earlier.find((each) => each !== name && !aliases.includes(each));
    if (lost !== undefined && isProtected(input)) {
      const risk = `If a stack has it as ${quoted(lost)}, Pulumi would delete that one: rename it first, with pulumi state rename.`;
      input.reporter.say(
        'warning',
        input.root.keySpan,
        `The logical name of ${labelOf(input)} is ${quoted(name)}. ${risk}`,
      );
    }
    return { name, aliases };
  };
  return new Map(inputs.map((input) => [input, naming(input)]));
}
