// What the files do not say, or must not pass on, becomes a value of the stack's configuration.
import { openPartsOf, type OpenVariable } from '../../derive/gitops/open-variables';
import type { Field } from '../../model/field';
import { secretIn } from '../../model/secrets';
import type { ScalarNode } from '../../syntax/nodes';
import { scalar, type ConfigValue, type Scalar, type TextPart } from '../model';

const STAND_INS = { string: '', integer: 0, boolean: false };

/** Pulumi YAML reads a dot in a key as a property, and keeps the name `pulumi` for itself. */
const usableKey = (wish: string): string => wish.replace(/[^\w-]+/g, '-').replace(/^(?![A-Za-z_])|^(?=pulumi$)/, '_');

/** Flux reads the substituted text as YAML again, so a default shows which type is meant. */
function typeOfDefault({ fallback = '' }: OpenVariable): ConfigValue['type'] {
  if (/^(?:true|false)$/.test(fallback)) return 'boolean';
  return /^-?(?:0|[1-9]\d{0,8})$/.test(fallback) ? 'integer' : 'string';
}

const wholeScalar = (config: ConfigValue): Scalar => ({
  kind: 'scalar',
  value: config.type === 'string' ? `\${${config.key}}` : STAND_INS[config.type],
  parts: [config],
});

export class ConfigValues {
  private readonly byIdentity = new Map<string, ConfigValue>();
  private readonly keys = new Set<string>();
  private readonly lastNumbers = new Map<string, number>();

  /** Values that differ but want the same key are numbered. */
  private register(identity: readonly unknown[], wanted: ConfigValue): ConfigValue {
    const known = this.byIdentity.get(JSON.stringify(identity));
    if (known) return known;
    const stem = usableKey(wanted.key);
    let number = this.lastNumbers.get(stem) ?? 1;
    let key = stem;
    while (this.keys.has(key)) key = `${stem}_${++number}`;
    const value = { ...wanted, key };
    this.lastNumbers.set(stem, number);
    this.keys.add(key);
    this.byIdentity.set(JSON.stringify(identity), value);
    return value;
  }

  private ofVariable(variable: OpenVariable, type: ConfigValue['type']): ConfigValue {
    const { name, operation, fallback, isSecret, scope } = variable;
    return this.register([name, operation, fallback, scope, type], {
      key: name,
      type,
      secret: isSecret,
      meaning: `the Flux variable \${${name}${operation}}`,
      suggestion: isSecret ? undefined : fallback,
    });
  }

  /** Undefined for a value that the files give. Without `type`, the field may hold anything. */
  standingFor(node: ScalarNode, type: ConfigValue['type'] | undefined): Scalar | undefined {
    const open = openPartsOf(node);
    if (!open) return this.copiedFromSecret(node, type ?? 'string');
    const [first] = open;
    if (open.length === 1 && typeof first === 'object')
      return wholeScalar(this.ofVariable(first, type ?? typeOfDefault(first)));
    if (type !== undefined && type !== 'string') return undefined;
    const parts = open.map((part): TextPart => (typeof part === 'string' ? part : this.ofVariable(part, 'string')));
    const value = parts.map((part) => (typeof part === 'string' ? part : `\${${part.key}}`)).join('');
    return { kind: 'scalar', value, parts };
  }

  /** A kustomization's replacement has taken the value from a Secret. */
  private copiedFromSecret(node: ScalarNode, type: ConfigValue['type']): Scalar | undefined {
    const secretName = secretIn(node);
    if (secretName === undefined) return undefined;
    const meaning = `what the build makes of ${node.source}`;
    return wholeScalar(this.register([node.source, type], { key: secretName, type, secret: true, meaning }));
  }

  /** For a key of a generated ConfigMap whose file could not be read. `configMap` is its name. */
  ofUnreadFile(configMap: string, key: string): Scalar {
    const meaning = `the content of the file for the key ${key} of the ConfigMap ${configMap}`;
    return wholeScalar(
      this.register([meaning], { key: `${configMap}-${key}`, type: 'string', secret: false, meaning }),
    );
  }

  /** For one key of a Secret's `data` or `stringData`. `secret` is its namespace and name. */
  ofSecretEntry(secret: string, entry: Field): Scalar {
    const { node, name, parent } = entry;
    if (!entry.present || entry.string === '') return scalar('');
    const open = node?.type === 'scalar' ? openPartsOf(node) : undefined;
    const [first] = open ?? [];
    if (open?.length === 1 && typeof first === 'object' && first.isSecret)
      return wholeScalar(this.ofVariable(first, 'string'));
    const meaning = `the key ${name} of the Secret ${secret}${parent?.name === 'data' ? ', in base64' : ''}`;
    return wholeScalar(this.register([meaning], { key: `${secret}-${name}`, type: 'string', secret: true, meaning }));
  }
}
