// Flux's `postBuild` substitution. A value that a variable gives has its origin where the variable is set.
import { concealed, revealed, secretIn } from '../../model/secrets';
import type { Entry, MapNode, Node, ScalarNode } from '../../syntax/nodes';
import { parse } from '../../syntax/parse';
import { readPlain } from '../../syntax/scalars';
import { placeholderIn } from '../../syntax/templates';
import { nearest } from '../../text/spelling';
import { listed, quoted } from '../../text/wording';
import { defineDocuments, documentsIn, placed, placesIn } from '../kustomize/embedded';
import { idOf, isStorageWord, withNode, type Resource } from '../kustomize/resources';
import { placeKey, type RunLog } from '../kustomize/run';
import {
  asUnknown,
  computedFrom,
  itemsAt,
  mapItems,
  mapSharing,
  newString,
  nodeAt,
  scalarAt,
  textAt,
} from '../kustomize/trees';
import { hasDefault, partsOf, transformed, type SubstitutionPart, type VariableReference } from './envsubst';
import { splitAtOpenVariables, type OpenScalar } from './open-variables';
import type { Variables } from './variables';

const SWITCH = 'kustomize.toolkit.fluxcd.io/substitute';

// Flux prints the resource, substitutes, and reads the text again. It prints quotes only around strings like `a: b` or `*a`.
const NEEDS_QUOTES = /\n|: | #|:$|^[\s#,[\]{}&*!|>'"%@`]|^[-?] |\s$/;

// Left empty, such a value is a mistake: `spec.resources.requests.storage`, `spec.accessModes[0]`.
const NEEDED_VALUE =
  /(?:^|\.)(?:storage|size|capacity|name|claimName|existingClaim|storageClass(?:Name)?|accessModes?(?:\[\d+\])?)$/;

const VARIABLE_NAME = /^[_a-zA-Z]\w*$/;

interface Value {
  readonly text: string;
  /** The variable's value or the default, where that is the whole text. */
  readonly written?: ScalarNode;
}

function withoutSecret(node: ScalarNode): ScalarNode {
  const real = revealed(node);
  return { ...(real.type === 'scalar' ? real : node), ...computedFrom(node) };
}

const withRealValues = (variables: Variables): Variables => ({
  ...variables,
  values: new Map(Array.from(variables.values, ([name, value]) => [name, withoutSecret(value)])),
});

class Substitution {
  readonly read = new Set<string>();
  /** The variables that nothing sets, in fields about storage, each with the text that stands in. */
  readonly unset = new Map<string, string>();

  /** The values in fields about storage that are no valid template. */
  readonly unreadable: ScalarNode[] = [];

  readonly leftEmpty: { readonly at: ScalarNode; readonly name: string }[] = [];

  private withSecrets: Substitution | undefined;

  constructor(private readonly variables: Variables) {}

  /** The name of a Secret that sets one of the variables in `parts`. */
  private secretReadBy(parts: readonly SubstitutionPart[]): string | undefined {
    return parts
      .filter((part) => typeof part !== 'string')
      .map(({ name, argument }) => secretIn(this.variables.values.get(name)) ?? this.secretReadBy(argument))
      .find((name) => name !== undefined);
  }

  /** The text stays as it is written, and its origin keeps what Flux makes of it. */
  private secretScalar(node: ScalarNode, standIn: ScalarNode, secretName: string, keepsQuotes: boolean): ScalarNode {
    this.withSecrets ??= new Substitution(withRealValues(this.variables));
    const real = this.withSecrets.scalar(withoutSecret(node), false, keepsQuotes);
    return concealed(standIn, real, secretName);
  }

  /** The value stays as it is written, and also keeps which of its parts are known. */
  private unknownScalar(node: ScalarNode, parts: readonly SubstitutionPart[], isStorage: boolean): OpenScalar {
    // What is wrong with the parts has been noted once already.
    const quiet = new Substitution(this.variables);
    const resolve = (some: readonly SubstitutionPart[]): string | undefined =>
      quiet.valueOfAll(some, node, isStorage)?.text;
    return { ...asUnknown(node), openParts: splitAtOpenVariables(parts, node.source, this.variables, resolve) };
  }

  /** What a reference stands for, or undefined if that is not known. */
  private valueOf(reference: VariableReference, holder: ScalarNode, isStorage: boolean): Value | undefined {
    const { name, operator, argumentStart, end } = reference;
    this.read.add(name);
    const variable = this.variables.values.get(name);
    const text = variable?.source.replaceAll('\n', '') ?? '';
    const isDefault = text === '' && hasDefault(reference);
    const argument = this.valueOfAll(reference.argument, holder, isStorage && isDefault);
    if (variable ? variable.placeholder : this.variables.isOpen) return undefined;
    if (!variable && isStorage) this.unset.set(name, argument?.text ?? '');
    if (!variable && !isDefault && isStorage && NEEDED_VALUE.test(holder.origin?.path ?? '')) {
      this.leftEmpty.push({ at: holder, name });
      return undefined;
    }
    if (isDefault) {
      const at = holder.source.includes('\n') ? holder : placesIn(holder)(argumentStart, end - 1);
      return (
        argument && {
          text: argument.text,
          written: argument.written ?? { ...newString(at, argument.text), origin: at.origin },
        }
      );
    }
    if (operator === '' || hasDefault(reference)) return { text, written: variable };
    const result = argument && transformed(text, operator, argument.text);
    return result === undefined ? undefined : { text: result, written: variable && newString(variable, result) };
  }

  private valueOfAll(parts: readonly SubstitutionPart[], holder: ScalarNode, isStorage: boolean): Value | undefined {
    const values = parts.map((part) =>
      typeof part === 'string' ? { text: part } : this.valueOf(part, holder, isStorage),
    );
    if (!values.every((value): value is Value => value !== undefined)) return undefined;
    const text = values.map((value) => value.text).join('');
    const [first, unit] = values;
    // In `${SIZE}Gi`, what can be wrong is the variable.
    if (values.length === 2 && first?.written && /^[KMGTPE]i?$/.test(unit?.text ?? ''))
      return { text, written: newString(first.written, text) };
    return values.length === 1 ? first : { text };
  }

  private scalar(node: ScalarNode, isStorage: boolean, keepsQuotes: boolean): Node {
    const { source, style } = node;
    if (!/\$[${]/.test(source)) return node;
    const parts = partsOf(source);
    if (!parts && isStorage && node.placeholder !== 'action') this.unreadable.push(node);
    if (!parts) return node;
    const value = this.valueOfAll(parts, node, isStorage);
    const unknown = value ? asUnknown(node) : this.unknownScalar(node, parts, isStorage);
    const secretName = secretIn(node) ?? this.secretReadBy(parts);
    if (secretName !== undefined && !source.includes('\n'))
      return this.secretScalar(node, unknown, secretName, keepsQuotes);
    // A value that was unknown for another reason stays so.
    const isKnown = value && node.placeholder === placeholderIn(source);
    const text = value?.text ?? source;
    const at = value?.written?.source ? value.written : { ...node, ...computedFrom(node) };
    const string: OpenScalar = isKnown
      ? { ...at, value: text, source: text, placeholder: placeholderIn(text), openParts: undefined }
      : unknown;
    if (source.includes('\n')) {
      const holder = { ...string, ...computedFrom(node) };
      defineDocuments(holder, () => documentsIn(node)?.map((document) => this.tree(document, false, true)));
      return holder;
    }
    if (!isKnown || (keepsQuotes ? style !== 'plain' : NEEDS_QUOTES.test(source))) return string;
    if (!/^\s*["'[{]/.test(text) || string.placeholder) return { ...string, value: readPlain(text.trim()) };
    const { root, broken } = parse(text);
    return root && !broken ? placed(root, () => computedFrom(at), at.origin?.path ?? '') : asUnknown(string);
  }

  private entry(entry: Entry, isStorage: boolean, keepsQuotes: boolean): Entry {
    const value = this.tree(entry.value, isStorage || isStorageWord(entry.key), keepsQuotes);
    if (!entry.key.includes('${')) return value === entry.value ? entry : { ...entry, value };
    const parts = partsOf(entry.key);
    const key = parts && this.valueOfAll(parts, newString(entry, entry.key), false)?.text;
    return key === undefined
      ? { ...entry, value }
      : { ...entry, ...computedFrom(entry), key, value, placeholder: undefined };
  }

  tree(node: Node, isStorage: boolean, keepsQuotes = false): Node {
    if (node.type === 'scalar') return this.scalar(node, isStorage, keepsQuotes);
    if (node.type === 'list') return mapItems(node, (item) => this.tree(item, isStorage, keepsQuotes));
    const entries = mapSharing(node.entries, (entry) => this.entry(entry, isStorage, keepsQuotes));
    return entries === node.entries ? node : { ...node, entries };
  }
}

const lastWord = (name: string): string | undefined => name.toLowerCase().split('_').at(-1);

function unreadMessage(name: string, unset: ReadonlyMap<string, string>): string {
  const names = [...unset.keys()];
  const meant = nearest(name, names) ?? names.find((other) => lastWord(other) === lastWord(name));
  const outcomes = (meant ? [meant] : names.slice(0, 3)).map((other) => {
    const text = unset.get(other);
    return `${other} ${text ? `falls to its default ${quoted(text)}` : 'is left empty'}`;
  });
  return `Nothing in this build reads ${quoted(name)}, while ${listed(outcomes, 'and')}.${meant ? ` Did you mean ${meant}?` : ''}`;
}

/** The API server refuses a claim whose size or class is still a variable. */
function reportUnsubstituted(log: RunLog, { node, partial }: Resource): void {
  if (partial) return;
  const claims = idOf(node).kind === 'PersistentVolumeClaim' ? [node] : itemsAt(node, 'spec', 'volumeClaimTemplates');
  for (const spec of claims.map((claim) => nodeAt(claim, 'spec'))) {
    for (const at of [scalarAt(spec, 'resources', 'requests', 'storage'), scalarAt(spec, 'storageClassName')]) {
      if (!at?.source.includes('${')) continue;
      const message = `The Flux Kustomization has no variables, so ${quoted(at.source)} is applied as it is written, and refused. Set it under postBuild.substitute.`;
      log.problems.push({ code: 'unset-variable', at, message });
    }
  }
}

export function substitute(log: RunLog, resources: readonly Resource[], variables: Variables): readonly Resource[] {
  if (variables.values.size === 0 && !variables.isOpen && !variables.isAlways) {
    for (const resource of resources) reportUnsubstituted(log, resource);
    return resources;
  }
  for (const entry of variables.inline.filter(({ key, placeholder }) => !placeholder && !VARIABLE_NAME.test(key))) {
    const message = `Flux stops here: ${quoted(entry.key)} is not a valid name for a variable. Use only letters, digits and underscores.`;
    log.problems.push({ code: 'build-fails', at: entry, message });
  }
  const substitution = new Substitution(variables);
  const substituted = resources.map((resource) => {
    const { node } = resource;
    if (['labels', 'annotations'].some((field) => textAt(node, 'metadata', field, SWITCH) === 'disabled'))
      return resource;
    return withNode(resource, substitution.tree(node, isStorageWord(idOf(node).kind)) as MapNode);
  });
  const { read, unset, unreadable, leftEmpty } = substitution;
  for (const { at, name } of leftEmpty) {
    const message = `Nothing sets ${name}, so Flux stops here. Before Flux 2.9 it left the value empty. Set it in postBuild.substitute, or give it a default as in \${${name}:=VALUE}.`;
    log.problems.push({ code: 'unset-variable', at, message });
  }
  // Flux leaves the text alone if there turns out to be no variable at all.
  for (const at of variables.values.size > 0 || variables.isAlways ? unreadable : []) {
    // Such as `${pvc.name}`.
    const [name] = /(?<!\$)\$\{\w+[.-][^{}\n]*\}/.exec(at.source) ?? [];
    if (name === undefined) continue;
    const message = `Flux stops here: it takes ${quoted(name)} for a variable, which it cannot read. To pass it on as it is, write ${quoted(`$${name}`)}.`;
    log.problems.push({ code: 'build-fails', at, message });
  }
  for (const entry of variables.inline) {
    if (read.has(entry.key) || log.isIncomplete) log.used.add(placeKey(entry));
    else if (unset.size > 0)
      log.unused.push({ code: 'unread-variable', at: entry, message: unreadMessage(entry.key, unset) });
  }
  return substituted;
}
