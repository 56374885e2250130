// Pulumi deletes a resource whose logical name has changed. A stack may have been made from the same object as its
// file has it, or as kustomize alone builds it, so the program answers to those names too.
import { addTo } from '../text/lists';
import { quoted } from '../text/wording';
import type { Target } from './model';
import { logicalName } from './names';
import type { PulumiOptions } from './options';
import { protectionComment } from './protection';
import { describeFound } from './read/found';
import type { ResourceInput } from './read/resource-input';

export interface Naming {
  readonly name: string;
  readonly aliases: readonly string[];
}

const keyOf = ({ kind, group, patch }: ResourceInput, name: string): string => `${kind}.${group} ${patch} ${name}`;

function earlierNamesOf({ earlierNames, namespaced }: ResourceInput): string[] {
  // A name that still holds a variable is that of no object.
  return earlierNames
    .filter(({ name }) => !name.includes('${'))
    .map(({ name, namespace }) => logicalName({ name, namespace: namespaced ? namespace : undefined }));
}

/**
 * Hands out the names that have no holder yet. The engine refuses a name that two resources answer to, so of several
 * that want one, it goes to the one in `namespace`, where an object that names none was applied.
 */
function grant(
  inputs: readonly ResourceInput[],
  wishesOf: (input: ResourceInput) => string[],
  holders: Map<string, ResourceInput>,
  namespace: string,
): void {
  const wishers = new Map<string, ResourceInput[]>();
  for (const input of inputs) for (const name of new Set(wishesOf(input))) addTo(wishers, keyOf(input, name), input);
  for (const [key, all] of wishers) {
    const [only, rival] = all.length === 1 ? all : all.filter((input) => input.targetNamespace === namespace);
    if (only && !rival && !holders.has(key)) holders.set(key, only);
  }
}

export function namingOf(
  inputs: readonly ResourceInput[],
  { lacksAliases }: Target,
  { namespace = 'default' }: PulumiOptions,
): Map<ResourceInput, Naming> {
  const holders = new Map(inputs.map((input) => [keyOf(input, logicalName(input)), input]));
  // The name that the same files give without Flux and Argo CD is the likeliest to be in a stack.
  grant(inputs, (input) => earlierNamesOf(input).slice(0, 1), holders, namespace);
  grant(inputs, earlierNamesOf, holders, namespace);
  const naming = (input: ResourceInput): Naming => {
    const own = logicalName(input);
    const earlier = [...new Set(earlierNamesOf(input))];
    const granted = earlier.filter((name) => holders.get(keyOf(input, name)) === input);
    const keepsFirst = lacksAliases && input.deployer && granted[0] === earlier[0];
    const name = (keepsFirst ? granted[0] : undefined) ?? own;
    const aliases = lacksAliases ? [] : granted.filter((each) => each !== own);
    const lost = earlier.find((each) => each !== name && !aliases.includes(each));
    if (lost !== undefined && protectionComment(input)) {
      const risk = `If a stack has it as ${quoted(lost)}, Pulumi would delete that one: rename it first, with pulumi state rename.`;
      input.reporter.say(
        'warning',
        input.root.keySpan,
        `The logical name of ${describeFound(input)} is ${quoted(name)}. ${risk}`,
      );
    }
    return { name, aliases };
  };
  return new Map(inputs.map((input) => [input, naming(input)]));
}
