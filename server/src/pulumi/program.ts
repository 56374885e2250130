// The objects as read -> the resources of a program, with their names, options and exports.
import { quoted } from '../text/wording';
import { adoptionOf, emptyFilledIn } from './adoption';
import { namingOf } from './aliases';
import { chooseForm, type TargetContext } from './forms';
import { valuesIn, type ProgramResource, type ResourceForm, type StatusExport } from './model';
import { variablesFor } from './names';
import type { PulumiOptions } from './options';
import { preparePatch } from './patches';
import { protectionComment } from './protection';
import type { ResourceInput } from './read/resource-input';
import { inDependencyOrder } from './references';

const STATUS_COMMENT = 'status is not an input; the cluster sets it.';

function statusExport(
  { statusComments, root, reporter }: ResourceInput,
  form: ResourceForm,
  variable: string,
  { sdk }: TargetContext,
): StatusExport | undefined {
  if (!statusComments) return undefined;
  const type = form.kind === 'typed' ? sdk.statusOf(form.type) : undefined;
  const instead = type
    ? `The program exports the resource's ${type.name} output instead.`
    : 'This resource has no typed status output to export.';
  reporter.say(
    'note',
    root.get('status').keySpan,
    `status is left out: no Pulumi resource takes it as input. ${instead}`,
  );
  const comments = [STATUS_COMMENT, `This exports the live ${type?.name}.`, ...statusComments];
  return type && { name: `${variable}Status`, type, comments };
}

function warnOfLimits({ inputs, root, reporter }: ResourceInput, { target }: TargetContext): void {
  const { lostKey, maxValues = Infinity, title } = target;
  const values = inputs.flatMap(({ value }) => [...valuesIn(value)]);
  if (values.some((value) => value.kind === 'map' && value.members.some(({ key }) => key === lostKey))) {
    const fault = `The program has the key ${quoted(lostKey ?? '')}, but the ${title} SDK drops it on the way to the cluster.`;
    reporter.say('warning', root.keySpan, fault);
  }
  if (values.length > maxValues) {
    const fault = `This object has ${values.length} values, which may be too many for one ${title} method.`;
    reporter.say('warning', root.keySpan, `${fault} If it does not compile, load its file with a ConfigFile resource.`);
  }
}

/** Every ConfigGroup has the same type, so its name has to tell what it holds. */
function nameIn(form: ResourceForm, { kind, group }: ResourceInput, name: string): string {
  return form.kind === 'group' ? `${group ? `${kind}.${group}` : kind}/${name}` : name;
}

export function buildResources(
  inputs: readonly ResourceInput[],
  options: PulumiOptions,
  context: TargetContext,
): ProgramResource[] {
  const variables = variablesFor(inputs);
  const naming = namingOf(inputs, context.target, options);
  const built = new Map<ResourceInput, ProgramResource>();
  for (const [input, links] of inDependencyOrder(inputs)) {
    const { apiVersion, kind, patch, statusComments } = input;
    const prepared = patch ? preparePatch(input) : undefined;
    const shaped = chooseForm({ ...input, inputs: prepared?.inputs ?? input.inputs }, context);
    if (!shaped) continue;
    warnOfLimits(input, context);
    const variable = variables.get(input) ?? '';
    const status = statusExport(input, shaped.form, variable, context);
    const protection = options.protect === false ? undefined : protectionComment(input);
    const adoption = options.import && !patch ? adoptionOf(input, shaped.form, context.sdk) : undefined;
    const { name = '', aliases = [] } = naming.get(input) ?? {};
    built.set(input, {
      ...shaped,
      apiVersion,
      kind,
      patch,
      token: `kubernetes:${apiVersion.includes('/') ? '' : 'core/'}${apiVersion}:${kind}${patch ? 'Patch' : ''}`,
      logicalName: nameIn(shaped.form, input, name),
      aliases,
      variable,
      protect: protection !== undefined,
      retainOnDelete: prepared?.retainOnDelete ?? false,
      importId: adoption?.importId,
      ignoreChanges: adoption?.ignoreChanges ?? (shaped.form.kind === 'group' ? [] : emptyFilledIn(input)),
      dependencies: links.flatMap(({ target, through }) => {
        const resource = built.get(target);
        return resource ? [{ target: resource, through }] : [];
      }),
      status,
      commentsAbove: [
        ...input.commentsAbove,
        ...(statusComments && !status ? [STATUS_COMMENT, ...statusComments] : []),
        ...(protection ?? prepared?.comments ?? []),
      ],
      commentsBelow: input.commentsBelow,
    });
  }
  return [...built.values()];
}
