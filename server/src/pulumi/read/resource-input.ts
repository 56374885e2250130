// One object -> what it means, whatever the language.
import { NEWEST_RELEASE, releaseName } from '../../catalog/releases';
import type { KindSpec } from '../../catalog/structure';
import { isPatch } from '../../model/certainty';
import type { Field } from '../../model/field';
import type { KubeObject } from '../../model/objects';
import { listed, quoted } from '../../text/wording';
import { scalar, type Member } from '../model';
import { OPTION_NAMES, type PulumiOptions } from '../options';
import type { Reporter } from '../log';
import { textAt, withDefault } from '../members';
import type { Sdk } from '../sdk';
import { CommentPool } from './comments';
import type { ConfigValues } from './config-values';
import { looksExported, serverSetFields } from './exported';
import { RENDER_FIRST } from './placeholders';
import { customGroupOf, otherApiVersion, otherInputs } from './other-kinds';
import { describeFound, type FoundObject } from './found';
import { ValueReader } from './values';

export interface InputIdentity {
  readonly kind: string;
  /** Set for a custom resource that is not storage. */
  readonly group?: string;
  readonly patch: boolean;
  /** Unset where the object has only a `generateName`. */
  readonly name: string | undefined;
  readonly generateName: string | undefined;
  /** As written. */
  readonly namespace: string | undefined;
}

export interface ResourceInput
  extends
    InputIdentity,
    Pick<FoundObject, 'object' | 'file' | 'reporter' | 'deployer' | 'earlierNames' | 'isSuperseded'> {
  readonly apiVersion: string;
  /** It is no custom resource. */
  readonly isBuiltIn: boolean;
  /** A custom resource counts as namespaced, since its scope is unknown. */
  readonly namespaced: boolean;
  /** As written, or as the options say. */
  readonly targetNamespace: string | undefined;
  readonly exported: boolean;
  readonly root: Field;
  /** Plain data, without `apiVersion`, `kind`, `status` and what a cluster adds. */
  readonly inputs: readonly Member[];
  readonly commentsAbove: readonly string[];
  readonly commentsBelow: readonly string[];
  /** Set where the manifest has a status. */
  readonly statusComments: readonly string[] | undefined;
}

/** The type of Pulumi's own Helm resource. Its inputs are no manifest. */
export const RELEASE = { apiVersion: 'helm.sh/v3', group: 'helm.sh', kind: 'Release' } as const;

export const isRelease = ({ apiVersion, kind }: ResourceInput): boolean =>
  apiVersion === RELEASE.apiVersion && kind === RELEASE.kind;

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
  { kind, patch, name, generateName }: InputIdentity,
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
      .filter(({ parent }) => ['metadata', 'claimRef', 'spec'].includes(parent?.name ?? ''))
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

/** An owner's uid holds only in one cluster, and the garbage collector deletes an object whose owner is not there. */
function noteOwners(owners: Field, isAdopted: boolean, reporter: Reporter): void {
  const [first] = owners.items;
  if (!first) return;
  const owner = describeFound({
    kind: first.get('kind').string ?? 'owner',
    name: first.get('name').string,
    namespace: undefined,
  });
  const consequence = isAdopted
    ? `The adopted object keeps them, so deleting the ${owner} still deletes it, despite protect.`
    : `Where the ${owner} has another uid, the garbage collector would delete the new object at once.`;
  reporter.say(isAdopted ? 'warning' : 'note', owners.keySpan, `metadata.ownerReferences is left out. ${consequence}`);
}

/** The namespace for an object that names none. The import's id and the inputs must agree on it, or Pulumi replaces the object. */
export function fallbackNamespace(
  { object, reporter, deployedNamespace }: FoundObject,
  options: PulumiOptions,
  isAdopted: boolean,
): string | undefined {
  if (options.namespace !== undefined || !isAdopted) return options.namespace;
  if (deployedNamespace) return deployedNamespace;
  const option = OPTION_NAMES[options.frontEnd ?? 'command'].namespace;
  reporter.say(
    'note',
    object.root.keySpan,
    `This object names no namespace, so it is adopted from the namespace default, whatever the kubeconfig's context says. Name another with ${option}.`,
  );
  return 'default';
}

/** Undefined, with an error reported, where the object cannot be named or placed. `sdk` is the newest. */
export function readResource(
  found: FoundObject,
  options: PulumiOptions,
  sdk: Sdk,
  config: ConfigValues,
): ResourceInput | undefined {
  const { object, reporter, file } = found;
  const { root, kind, kindSpec } = object;
  if (!root.node || (kindSpec && !checkKind(object, reporter))) return undefined;
  const apiVersion = kindSpec ? apiVersionOf(object, kindSpec, reporter) : otherApiVersion(object, reporter);
  if (!kindSpec && !apiVersion) return undefined;
  const patch = isPatch(object) || options.patch === true;
  const isAdopted = options.import === true && !patch;
  const serverSet = serverSetFields(object, isAdopted);
  noteServerFields(serverSet, reporter);
  const owners = root.at('metadata.ownerReferences');
  noteOwners(owners, isAdopted, reporter);
  const omit = owners.node ? [...serverSet, owners] : serverSet;

  const comments = new CommentPool(root.node, object.chunk, found.comments);
  const context = { reporter, comments, config, patch, omit };
  const written = kindSpec
    ? new ValueReader(context).members(root.entries.filter(({ name, spec }) => !spec || !NOT_INPUTS.has(name)))
    : otherInputs(object, apiVersion ?? '', sdk, context);
  const status = root.get('status');
  const hasStatus = status.present && status.spec !== undefined;
  const statusMembers = hasStatus
    ? new ValueReader({ reporter, comments, patch, checkOnly: true }).members([status])
    : [];

  const builtIn = sdk.builtIn(apiVersion ?? '', kind);
  const namespaced = kindSpec?.namespaced ?? builtIn?.clusterScoped !== true;
  const identity = {
    kind,
    group: kindSpec ? undefined : customGroupOf(apiVersion ?? '', kind, sdk),
    patch,
    name: textAt(written, 'metadata.name'),
    generateName: textAt(written, 'metadata.generateName'),
    namespace: namespaced ? textAt(written, 'metadata.namespace') : undefined,
  };
  if (!checkName(identity, object, reporter, options.sdk ?? 4) || !apiVersion) return undefined;
  const fallback = namespaced && !identity.namespace ? fallbackNamespace(found, options, isAdopted) : undefined;
  const commentsBelow = [...comments.takeRest(root.node.end), ...found.commentsBelow];
  return {
    ...identity,
    object,
    file,
    reporter,
    deployer: found.deployer,
    earlierNames: found.earlierNames,
    isSuperseded: found.isSuperseded,
    root,
    apiVersion,
    isBuiltIn: kindSpec ? !kindSpec.custom : builtIn !== undefined,
    namespaced,
    targetNamespace: identity.namespace ?? fallback,
    exported: looksExported(object),
    inputs: fallback ? withDefault(written, ['metadata', 'namespace'], scalar(fallback)) : written,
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
