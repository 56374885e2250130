// The variables of a Flux Kustomization's `postBuild`.
import { concealed, revealed } from '../../model/secrets';
import type { Entry, Node, ScalarNode } from '../../syntax/nodes';
import { cached } from '../../text/cached';
import { readTagged } from '../../syntax/scalars';
import type { BuiltResource } from '../builds/build';
import {
  asString,
  asUnknown,
  computedFrom,
  entriesAt,
  itemsAt,
  newString,
  nodeAt,
  scalarAt,
  textAt,
} from '../kustomize/trees';
import type { Deployer } from './deployers';

export interface Variables {
  /** An unknown value has `placeholder` set. */
  readonly values: ReadonlyMap<string, ScalarNode>;
  /** Those of `substitute`. */
  readonly inline: readonly Entry[];
  /** A ConfigMap or Secret that is not in the files may set any other. */
  readonly isOpen: boolean;
  /** With `substituteStrategy: Always`, defaults are filled in even if there is no variable. */
  readonly isAlways: boolean;
  /** One of the sources that are not in the files is a Secret. */
  readonly hasUnknownSecret: boolean;
  /** The same for Kustomizations that read the same ConfigMaps and Secrets. */
  readonly scope: string;
}

/** The items of `substituteFrom`. */
export const variableSourcesOf = cached(({ tool, resource }: Deployer): readonly Node[] =>
  tool === 'flux' ? itemsAt(resource.node, 'spec', 'postBuild', 'substituteFrom') : [],
);

export const isEncrypted = ({ source }: ScalarNode): boolean => source.startsWith('ENC[');

function decoded(value: ScalarNode): ScalarNode {
  const text = readTagged(value.source, '!!binary');
  return typeof text === 'string' ? newString(value, text, value) : asUnknown(value);
}

/** A value that a source outside the files may replace is unknown, even to those who may see secrets. */
const overridable = (value: ScalarNode): ScalarNode => asUnknown({ ...value, ...computedFrom(value) });

/** `sources` has, for each item of `substituteFrom`, the resource that it names. */
export function variablesOf(deployer: Deployer, sources: readonly (BuiltResource | undefined)[]): Variables {
  const { resource, namespace } = deployer;
  const values = new Map<string, ScalarNode>();
  let isOpen = resource.partial;
  const add = (entries: readonly Entry[], read: (value: ScalarNode, key: string) => ScalarNode): void => {
    for (const entry of entries) {
      const value = scalarAt(entry.value) ?? newString(entry, '');
      isOpen ||= entry.placeholder === true;
      values.set(entry.key, isEncrypted(value) ? asUnknown(value) : read(value, entry.key));
    }
  };
  for (const source of sources) {
    // A later source overrides an earlier one.
    if (!source || source.partial) for (const [name, value] of values) values.set(name, overridable(value));
    isOpen ||= !source || source.partial;
    if (!source) continue;
    const secret = (value: ScalarNode, key: string): ScalarNode =>
      concealed(newString(resource.node, `\${${key}}`), revealed(value), textAt(source.node, 'metadata', 'name'));
    const isSecret = textAt(source.node, 'kind') === 'Secret';
    add(entriesAt(source.node, 'data'), (value, key) => (isSecret ? secret(decoded(value), key) : asString(value)));
    add(entriesAt(source.node, 'stringData'), (value, key) => secret(asString(value), key));
  }
  const inline = entriesAt(nodeAt(resource.node, 'spec', 'postBuild', 'substitute'));
  add(inline, asString);
  const isAlways = textAt(resource.node, 'spec', 'postBuild', 'substituteStrategy') === 'Always';
  const references = variableSourcesOf(deployer);
  const hasUnknownSecret = references.some((item, index) => !sources[index] && textAt(item, 'kind') === 'Secret');
  const scope = [namespace, ...references.map((item) => textAt(item, 'name'))].join(' ');
  return { values, inline, isOpen, isAlways, hasUnknownSecret, scope };
}
