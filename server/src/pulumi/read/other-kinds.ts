// The type and fields of an object that is not storage.
import { groupOf } from '../../catalog/structure';
import type { KubeObject } from '../../model/objects';
import { quoted } from '../../text/wording';
import type { Reporter } from '../log';
import type { Member } from '../model';
import type { Sdk } from '../sdk';
import { OtherValueReader } from './other-values';
import { RENDER_FIRST } from './placeholders';
import type { ValueContext } from './values';

const NOT_INPUTS = new Set(['apiVersion', 'kind', 'status']);
const SECRET_FIELDS = new Set(['data', 'stringData']);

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
  if (!root.at('sops.mac').present) return object.apiVersion;
  const fault = 'This object is encrypted with SOPS, and the program would deploy the ciphertext.';
  reporter.say('error', root.get('sops').keySpan, `${fault} Decrypt it first, or leave it out.`);
  return undefined;
}

/** A custom resource's kind is unique only in its group. */
export const customGroupOf = (apiVersion: string, kind: string, sdk: Sdk): string | undefined =>
  sdk.builtIn(apiVersion, kind) ? undefined : groupOf(apiVersion) || undefined;

export function otherInputs({ root, kind }: KubeObject, apiVersion: string, sdk: Sdk, context: ValueContext): Member[] {
  const { reporter } = context;
  const isSecret = apiVersion === 'v1' && kind === 'Secret';
  // A dump has the status of each claim template, too.
  const templateStatuses = root.at('spec.volumeClaimTemplates').items.map((template) => template.get('status'));
  const omit = [...(context.omit ?? []), ...templateStatuses.filter(({ node }) => node && kind === 'StatefulSet')];
  const inputs = new OtherValueReader(sdk, { ...context, omit, strict: isSecret }).read(
    root.entries.filter(({ name }) => !NOT_INPUTS.has(name)),
    sdk.resource(apiVersion, kind),
  );
  if (root.get('status').children.length > 0)
    reporter.say('note', root.get('status').keySpan, 'status is left out: the cluster sets it.');
  return inputs.map((member) => {
    const { key, value } = member;
    if (!isSecret || !SECRET_FIELDS.has(key) || value.kind !== 'map' || value.members.length === 0) return member;
    reporter.say(
      'note',
      root.get(key).keySpan,
      "A Secret's data is a Pulumi secret, encrypted in the state, but its values stand in the program. Move them to `pulumi config set --secret` before you commit it.",
    );
    return { ...member, value: { ...value, secret: true } };
  });
}
