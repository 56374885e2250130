// The type and fields of an object that is not storage.
import { groupOf } from '../../catalog/structure';
import type { Field } from '../../model/field';
import type { KubeObject } from '../../model/objects';
import { quoted } from '../../text/wording';
import type { Reporter } from '../log';
import type { Member, Value } from '../model';
import type { Sdk } from '../sdk';
import type { ConfigValues } from './config-values';
import { OtherValueReader } from './other-values';
import { RENDER_FIRST } from './placeholders';
import type { ValueContext } from './values';

const NOT_INPUTS = new Set(['apiVersion', 'kind', 'status']);
const SECRET_FIELDS = new Set(['data', 'stringData']);

const isSecret = ({ apiVersion, kind }: KubeObject): boolean => apiVersion === 'v1' && kind === 'Secret';

/** Both go into the program as parts of names. */
const WELL_FORMED = { kind: /^[A-Za-z][A-Za-z\d]*$/, apiVersion: /^(?:[a-z\d][a-z\d.-]*\/)?[a-z][a-z\d]*$/ };

/** Undefined, with an error reported, where the object's type cannot be told or its values cannot be read. */
export function otherApiVersion(object: KubeObject, reporter: Reporter): string | undefined {
  const { root } = object;
  for (const key of ['kind', 'apiVersion'] as const) {
    const field = root.get(key);
    const value = object[key];
    if (WELL_FORMED[key].test(value ?? '')) continue;
    const fault = value ? `${quoted(value)} is not a valid ${key}.` : `This object has no ${key}.`;
    reporter.say('error', field.span, field.isPlaceholder ? `The ${key} awaits substitution. ${RENDER_FIRST}` : fault);
    return undefined;
  }
  // A Secret's data does not go into the program, so it need not be readable.
  const isOnlyDataEncrypted = isSecret(object) && !root.at('metadata.name').string?.startsWith('ENC[');
  if (!root.at('sops.mac').present || isOnlyDataEncrypted) return object.apiVersion;
  const fault = 'This object is encrypted with SOPS, and the program would deploy the ciphertext.';
  reporter.say('error', root.get('sops').keySpan, `${fault} Decrypt it first, or leave it out.`);
  return undefined;
}

/** A custom resource's kind is unique only in its group. */
export const customGroupOf = (apiVersion: string, kind: string, sdk: Sdk): string | undefined =>
  sdk.builtIn(apiVersion, kind) ? undefined : groupOf(apiVersion) || undefined;

/** No value is read, so none can reach the program or a message. */
function secretData(object: KubeObject, data: Field, config: ConfigValues, reporter: Reporter): Member[] {
  if (!data.present) return [];
  if (data.node?.type !== 'map' || data.entries.some(({ present, node }) => present && node?.type !== 'scalar')) {
    reporter.say('error', data.keySpan, `${data.name} must be a map of strings.`);
    return [];
  }
  const secret = [object.namespace, object.name ?? 'secret'].filter(Boolean).join('/');
  const members = data.entries.map((entry) => ({ key: entry.name, value: config.ofSecretEntry(secret, entry) }));
  const value: Value = { kind: 'map', element: 'any', members };
  return [{ key: data.name, value }];
}

export function otherInputs(
  object: KubeObject,
  apiVersion: string,
  sdk: Sdk,
  context: ValueContext & { readonly config: ConfigValues },
): Member[] {
  const { root, kind } = object;
  const { reporter, config } = context;
  // A dump has the status of each claim template, too.
  const templateStatuses = root.at('spec.volumeClaimTemplates').items.map((template) => template.get('status'));
  const omit = [...(context.omit ?? []), ...templateStatuses.filter(({ node }) => node && kind === 'StatefulSet')];
  const strict = isSecret(object);
  const reader = new OtherValueReader(sdk, { ...context, omit, strict });
  const inputs = root.entries.flatMap((field) => {
    if (NOT_INPUTS.has(field.name) || (strict && field.name === 'sops')) return [];
    if (strict && SECRET_FIELDS.has(field.name)) return secretData(object, field, config, reporter);
    return reader.read([field], sdk.resource(apiVersion, kind));
  });
  if (root.get('status').children.length > 0)
    reporter.say('note', root.get('status').keySpan, 'status is left out: the cluster sets it.');
  return inputs;
}
