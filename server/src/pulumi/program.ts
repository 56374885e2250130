// Drafts -> the resources of a program, with their names, options and exports.
import { quoted } from '../text/wording';
import { valuesIn, type Resource, type ResourceForm, type StatusExport } from './model';
import { logicalName, resourceKey, variablesFor } from './names';
import type { PulumiOptions } from './options';
import type { ResourceInput } from './read/draft';
import { describe } from './read/sources';
import { inDependencyOrder } from './references';
import { chooseRoute, type Setting } from './route';

const HOLDS_DATA = new Set(['PersistentVolumeClaim', 'PersistentVolume']);

function rejectDuplicates(drafts: readonly ResourceInput[]): ResourceInput[] {
  const firsts = new Map<string, ResourceInput>();
  for (const draft of drafts) {
    const first = firsts.get(resourceKey(draft));
    if (!first) {
      firsts.set(resourceKey(draft), draft);
      continue;
    }
    const clash = `${describe({ ...draft, name: draft.name ?? draft.generateName })} is also ${draft.patch ? 'patched' : 'declared'}`;
    const advice = `A program can hold it only once: ${draft.patch ? 'merge the two' : 'rename one'}, or convert them apart.`;
    draft.reporter.say(
      'error',
      draft.root.keySpan,
      `${clash} at ${first.reporter.locate(first.root.keySpan)}. ${advice}`,
    );
  }
  return [...firsts.values()];
}

function importId(
  { name, namespace, namespaced, patch, root, reporter }: ResourceInput,
  route: ResourceForm,
): string | undefined {
  if (patch) return undefined;
  if (!name || route.kind === 'group') {
    reporter.say(
      'warning',
      root.keySpan,
      `This object is not adopted: ${name ? 'a ConfigGroup cannot import what it holds' : 'it has no name'}.`,
    );
    return undefined;
  }
  if (namespaced && !namespace)
    reporter.say('note', root.keySpan, 'This object names no namespace, so it is adopted from the namespace default.');
  return namespaced ? `${namespace ?? 'default'}/${name}` : name;
}

function statusExport(
  { statusComments, root, reporter }: ResourceInput,
  route: ResourceForm,
  variable: string,
  { sdk }: Setting,
): StatusExport | undefined {
  if (!statusComments) return undefined;
  const type = route.kind === 'typed' ? sdk.statusOf(route.type) : undefined;
  const instead = type
    ? `The program exports the resource's ${type.name} output instead.`
    : 'This resource has no typed status output to export.';
  reporter.say(
    'note',
    root.get('status').keySpan,
    `status is left out: no Pulumi resource takes it as input. ${instead}`,
  );
  const explanation = [
    "The manifest's status is no input: the cluster writes it.",
    `This exports the live ${type?.name}.`,
  ];
  return type && { name: `${variable}Status`, type, comments: [...explanation, ...statusComments] };
}

function warnOfLostKey({ inputs, root, reporter }: ResourceInput, { target: { lostKey, title } }: Setting): void {
  if (lostKey === undefined) return;
  const values = inputs.flatMap(({ value }) => [...valuesIn(value)]);
  if (!values.some((value) => value.kind === 'map' && value.members.some(({ key }) => key === lostKey))) return;
  reporter.say(
    'warning',
    root.keySpan,
    `The program has the key ${quoted(lostKey)}, but the ${title} SDK drops it on the way to the cluster.`,
  );
}

export function buildResources(all: readonly ResourceInput[], options: PulumiOptions, setting: Setting): Resource[] {
  const drafts = rejectDuplicates(all);
  const variables = variablesFor(drafts);
  const built = new Map<ResourceInput, Resource>();
  for (const [draft, links] of inDependencyOrder(drafts)) {
    const routed = chooseRoute(draft, setting);
    if (!routed) continue;
    warnOfLostKey(draft, setting);
    const { apiVersion, kind, patch } = draft;
    const variable = variables.get(draft) ?? '';
    const status = statusExport(draft, routed.route, variable, setting);
    const lostStatus =
      draft.statusComments && !status
        ? ["The manifest's status is left out: the cluster writes it.", ...draft.statusComments]
        : [];
    built.set(draft, {
      ...routed,
      apiVersion,
      kind,
      patch,
      token: `kubernetes:${apiVersion === 'v1' ? 'core/v1' : apiVersion}:${kind}${patch ? 'Patch' : ''}`,
      // Groups share one type, whatever they hold.
      logicalName: routed.route.kind === 'group' ? `${kind}/${logicalName(draft)}` : logicalName(draft),
      variable,
      // Deleting a patch leaves its object alone.
      protect: options.protect !== false && !patch && HOLDS_DATA.has(kind),
      importId: options.import ? importId(draft, routed.route) : undefined,
      dependencies: links.flatMap(({ target, through }) => {
        const resource = built.get(target);
        return resource ? [{ target: resource, through }] : [];
      }),
      status,
      commentsAbove: [...draft.commentsAbove, ...lostStatus],
      commentsBelow: draft.commentsBelow,
    });
  }
  return [...built.values()];
}
