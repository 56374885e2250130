// What is still known of a value in which Flux substitutes a variable that the files do not give.
import { secretIn } from '../../model/secrets';
import type { ScalarNode } from '../../syntax/nodes';
import { placeholderIn } from '../../syntax/templates';
import { placeKey } from '../kustomize/run';
import { hasDefault, type SubstitutionPart, type VariableReference } from './envsubst';
import { isEncrypted, type Variables } from './variables';

export interface OpenVariable {
  readonly name: string;
  /** What is done to its value, such as `^^` or `:0:3`. Empty if it is used as it is. */
  readonly operation: string;
  /** What it comes to unless something outside the files sets it. */
  readonly fallback: string | undefined;
  readonly isSecret: boolean;
  /** Two variables with the same name and scope have the same value. */
  readonly scope: string;
}

export type OpenPart = string | OpenVariable;

export interface OpenScalar extends ScalarNode {
  readonly openParts?: readonly OpenPart[];
}

export const openPartsOf = (node: OpenScalar): OpenScalar['openParts'] =>
  node.placeholder ? node.openParts : undefined;

function openVariable(
  reference: VariableReference,
  text: string,
  variables: Variables,
  resolve: Resolve,
): OpenVariable {
  const { name, operator, argument, argumentStart, end } = reference;
  const value = variables.values.get(name);
  const isDefaulted = hasDefault(reference);
  const isFromSecret = value !== undefined && (secretIn(value) !== undefined || isEncrypted(value));
  const overridden = value && !isFromSecret && !placeholderIn(value.source) ? value.source : undefined;
  return {
    name,
    operation: operator === '' || isDefaulted ? '' : operator + text.slice(argumentStart, end - 1),
    fallback: overridden ?? (isDefaulted ? resolve(argument) : undefined),
    // A default that is written in the open shows that the variable is no secret.
    isSecret: isFromSecret || (!value && !isDefaulted && variables.hasUnknownSecret),
    scope: value && secretIn(value) === undefined ? placeKey(value) : variables.scope,
  };
}

/** The text that some parts come to, if it is known. */
type Resolve = (parts: readonly SubstitutionPart[]) => string | undefined;

/** `parts` are those of `text`. Known variables become text. */
export function splitAtOpenVariables(
  parts: readonly SubstitutionPart[],
  text: string,
  variables: Variables,
  resolve: Resolve,
): OpenPart[] {
  const pieces = parts.flatMap((part): readonly OpenPart[] => {
    if (typeof part === 'string') return [part];
    const known = resolve([part]);
    if (known !== undefined) return [known];
    const value = variables.values.get(part.name);
    // The parent of a Kustomization may have left a variable open inside this one's value.
    const inherited = value && (part.operator === '' || hasDefault(part)) ? openPartsOf(value) : undefined;
    return inherited ?? [openVariable(part, text, variables, resolve)];
  });
  const joined: OpenPart[] = [];
  for (const piece of pieces.filter((each) => each !== '')) {
    const last = joined.at(-1);
    if (typeof last === 'string' && typeof piece === 'string') joined[joined.length - 1] = last + piece;
    else joined.push(piece);
  }
  return joined;
}
