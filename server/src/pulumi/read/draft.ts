// One storage object -> what it means, whatever the language.
import { NEWEST_RELEASE, releaseName } from '../../catalog/releases';
import type { KindSpec } from '../../catalog/structure';
import type { Field } from '../../model/field';
import type { KubeObject } from '../../model/objects';
import { listed, quoted } from '../../text/wording';
import type { Member } from '../model';
import type { PulumiOptions } from '../options';
import type { Reporter } from '../report';
import { CommentPool } from './comments';
import { looksExported, serverSetFields } from './exported';
import { RENDER_FIRST } from './placeholders';
import type { Found } from './sources';
import { textAt, ValueReader } from './values';

export interface Identity {
  readonly kind: string;
  readonly patch: boolean;
  /** Unset where the object has only a `generateName`. */
  readonly name: string | undefined;
  readonly generateName: string | undefined;
  readonly namespace: string | undefined;
}

export interface ResourceInput extends Identity {
  readonly apiVersion: string;
  readonly namespaced: boolean;
  readonly exported: boolean;
  readonly root: Field;
  readonly reporter: Reporter;
  /** Plain data, without `apiVersion`, `kind`, `status` and what a cluster adds. */
  readonly inputs: readonly Member[];
  readonly commentsAbove: readonly string[];
  readonly commentsBelow: readonly string[];
  /** Set where the manifest has a status. */
  readonly statusComments: readonly string[] | undefined;
}

const NOT_INPUTS = new Set(['apiVersion', 'kind', 'status']);

function checkKind({ root, kind, kindImplied }: KubeObject, reporter: Reporter): boolean {
  const field = root.get('kind');
  if (field.string === kind || (kindImplied && !field.present)) return true;
  const fault = field.string
    ? `Unknown kind ${quoted(field.string)}. Did you mean ${kind}?`
    : `This object has no kind. It looks like a ${kind}.`;
  reporter.say('error', field.span, fault);
  return false;
}

function apiVersionOf(
  { root, apiVersion, kindImplied }: KubeObject,
  { name, versions }: KindSpec,
  reporter: Reporter,
): string | undefined {
  const field = root.get('apiVersion');
  // kubectl reads /v1 as v1 of the group that has no name.
  const written = versions.find((known) => known.apiVersion === apiVersion?.replace(/^\//, ''));
  const version = !apiVersion && !field.present && kindImplied ? versions[0] : written;
  if (!version) {
    const known = listed(versions.map((each) => each.apiVersion));
    const fault = apiVersion ? `${name} has no apiVersion ${quoted(apiVersion)}.` : `This ${name} has no apiVersion.`;
    reporter.say(
      'error',
      field.span,
      field.isPlaceholder
        ? `The apiVersion awaits substitution, so this is a template. ${RENDER_FIRST}`
        : `${fault} Use ${known}.`,
    );
  } else if (version.until < NEWEST_RELEASE) {
    const removal = `${name} in ${version.apiVersion} was removed in Kubernetes ${releaseName(version.until + 1)}`;
    reporter.say(
      'note',
      field.span,
      `${removal}. It is converted as written; newer clusters need ${versions[0]?.apiVersion}.`,
    );
  }
  return version?.apiVersion;
}

function checkName(
  { kind, patch, name, generateName }: Identity,
  { root }: KubeObject,
  reporter: Reporter,
  sdk: 3 | 4,
): boolean {
  const written = root.at('metadata.name');
  if (name) return true;
  if (generateName && !patch) {
    const advice = 'Give the object a name, or remove generateName to have Pulumi add a suffix.';
    if (sdk === 4)
      reporter.say(
        'warning',
        root.at('metadata.generateName').keySpan,
        `Server-side apply, the provider's default, refuses generateName. ${advice}`,
      );
    return true;
  }
  // A name that is there but unusable has had its message.
  if (
    [written, root.at('metadata.generateName')].some(
      (field) => field.isPlaceholder || (field.present && field.node?.type !== 'scalar'),
    )
  )
    return false;
  const what = root.get('status').node && !root.get('spec').node ? 'status patch' : 'patch';
  const fault = patch
    ? `This ${what} has no metadata.name, and Pulumi needs the name of the ${kind} to patch.`
    : `This ${kind} has no metadata.name.`;
  reporter.say('error', written.keySpan, `${fault} Add it.`);
  return false;
}

function noteServerFields(fields: readonly Field[], reporter: Reporter): void {
  const [first] = fields;
  if (!first) return;
  const among = (parent: string, what: string): string[] =>
    fields.some((field) => field.parent?.name === parent) ? [what] : [];
  const names = [
    ...fields
      .filter(({ parent }) => parent?.name === 'metadata' || parent?.name === 'claimRef')
      .map(({ path }) => path)
      .sort(),
    ...fields
      .filter(({ parent }) => parent?.name === 'annotations')
      .map(({ name }) => `the annotation ${name}`)
      .sort(),
    ...among('finalizers', "the controllers' finalizers"),
  ];
  reporter.say('note', first.keySpan, `Left out, as set by the cluster: ${listed(names, 'and')}.`);
}

/** Undefined, with an error reported, where the object cannot be named or placed. */
export function draft(found: Found, options: PulumiOptions): ResourceInput | undefined {
  const { object, reporter } = found;
  const { root, kind, kindSpec } = object;
  if (!kindSpec || !root.node || !checkKind(object, reporter)) return undefined;
  const apiVersion = apiVersionOf(object, kindSpec, reporter);
  const patch = object.patch || options.patch === true;
  const omit = serverSetFields(object, options.import === true && !patch);
  noteServerFields(omit, reporter);

  const comments = new CommentPool(root.node, found.comments);
  const inputs = new ValueReader({ reporter, comments, patch, omit }).members(
    root.entries.filter(({ name, spec }) => !spec || !NOT_INPUTS.has(name)),
  );
  const status = root.get('status');
  const hasStatus = status.present && status.spec !== undefined;
  const statusMembers = hasStatus
    ? new ValueReader({ reporter, comments, patch, checkOnly: true }).members([status])
    : [];

  const identity = {
    kind,
    patch,
    name: textAt(inputs, 'metadata.name'),
    generateName: textAt(inputs, 'metadata.generateName'),
    namespace: kindSpec.namespaced ? textAt(inputs, 'metadata.namespace') : undefined,
  };
  if (!checkName(identity, object, reporter, options.sdk ?? 4) || !apiVersion) return undefined;
  const commentsBelow = [...comments.takeRest(root.node.end), ...found.commentsBelow];
  return {
    ...identity,
    apiVersion,
    namespaced: kindSpec.namespaced,
    exported: looksExported(object),
    root,
    reporter,
    inputs,
    commentsAbove: [...found.commentsAbove, ...comments.takeRest()],
    commentsBelow,
    statusComments: hasStatus ? commentsWithin(statusMembers) : undefined,
  };
}

function commentsWithin(members: readonly Member[]): string[] {
  return members.flatMap(({ comments, value }) => [
    ...(comments?.above ?? []),
    ...(comments?.beside === undefined ? [] : [comments.beside]),
    ...(value.kind === 'scalar' ? [] : commentsWithin(value.members)),
  ]);
}
