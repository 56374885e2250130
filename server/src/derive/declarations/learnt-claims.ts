// Which value feeds which field of the claims in a chart's template.
import type { Field } from '../../model/field';
import type { KubeObject } from '../../model/objects';
import type { SourceFile } from '../../model/source-file';
import type { ClaimRow } from './rows';
import type { Action, ValuesPath } from './template-actions';

interface Template {
  readonly file: SourceFile;
  readonly actions: readonly Action[];
  /** Its `fullname` helper is the one that `helm create` writes. */
  readonly hasUsualFullname: boolean;
}

/** Printing a value with these leaves it what it is. */
const PASSES_ON =
  /^(?:(?:toYaml|toJson|quote|tpl)\s+)?[$.][\w.]*(?:\s+[$.])?(?:\s*\|\s*(?:quote|squote|toYaml|toJson|toString|trim|n?indent\s+\d+|(?:default|required)\s+(?:"[^"]*"|[$.][\w.]*)))*$|^(?:default|required)\s+"[^"]*"\s+[$.][\w.]*(?:\s*\|\s*s?quote)?$/;

/** The text from a key to the next key that is not below it, as offsets in the file. */
function extentOf({ chunk }: KubeObject, { entry }: Field, { file }: Template): [number, number] | undefined {
  if (!entry) return undefined;
  const start = file.toFileOffset(chunk, entry.start);
  const indent = start - (file.text.lastIndexOf('\n', start - 1) + 1);
  const next = new RegExp(`\\n {0,${indent}}(?:\\w+:|- \\w+:|---)`, 'g');
  next.lastIndex = start;
  return [start, next.exec(file.text)?.index ?? file.text.length];
}

/** The value that is all of a field's text, if there is one. */
function feederOf(object: KubeObject, field: Field, template: Template): ValuesPath | undefined {
  const [start = 0, end = 0] = extentOf(object, field, template) ?? [];
  const action = template.actions.find((one) => one.start >= start && one.end <= end && one.uses.length > 0);
  if (!action || !PASSES_ON.test(action.text)) return undefined;
  const { text } = template.file;
  const [before = '', after = ''] = [text.slice(start, action.start), /.*/.exec(text.slice(action.end, end))?.[0]];
  const standsAlone = /(?:[\s"'[]|\}\})$/.test(before) && /^["'\]\s]*(?:$|#|\{\{-?\s*(?:end|else))/.test(after);
  return standsAlone ? action.uses[0] : undefined;
}

function namePattern(object: KubeObject, template: Template): string | undefined {
  const { node } = object.root.at('metadata.name');
  if (node?.type !== 'scalar') return undefined;
  const pattern = node.source.replace(/\{\{-?\s*(.*?)\s*-?\}\}/g, (action, text: string) => {
    if (/^\$?\.Release\.Name$/.test(text)) return '{$release}';
    if (/^\$?\.Chart\.Name$/.test(text)) return '{$chart}';
    const isFullname = template.hasUsualFullname && /^(?:include|template) "[\w-]+\.fullname" [$.]$/.test(text);
    if (isFullname) return '{$fullname}';
    const path = /^\$?\.Values\.([\w.]+)(?:\s*\|\s*quote)?$/.exec(text)?.[1];
    return path ? `{/${path}}` : action;
  });
  return pattern.includes('{{') ? undefined : pattern;
}

function learnClaim(claim: KubeObject, template: Template): ClaimRow[] {
  const spec = claim.root.get('spec');
  const feeder = (path: string): ValuesPath | undefined => feederOf(claim, spec.at(path), template);
  const size = feeder('resources.requests.storage');
  const storageClass = feeder('storageClassName');
  const modes = feeder('accessModes');
  const above = (size ?? storageClass ?? modes)?.slice(0, -1);
  if (!above) return [];
  const relative = (path: ValuesPath | undefined): string | undefined => {
    const isBelow = path && above.every((key, index) => path[index] === key);
    return path && (isBelow ? path.slice(above.length).join('.') : `/${path.join('.')}`);
  };
  const isRanged = modes?.at(-1) === '*';
  const isOneMode = !isRanged && spec.get('accessModes').node?.type === 'list';
  const start = template.file.toFileOffset(claim.chunk, (spec.entry ?? spec.keySpan).start);
  const owner =
    claim.owner?.kind === 'StatefulSet' && claim.root.parent?.key === 'volumeClaimTemplates' ? claim.owner : undefined;
  return [
    {
      at: above.join('.'),
      when: template.actions.findLast(({ end }) => end <= start)?.conditions,
      name: namePattern(claim, template),
      statefulSet: owner && (namePattern(owner, template) ?? '{$unknown}'),
      size: relative(size),
      storageClass: relative(storageClass),
      [isOneMode ? 'accessMode' : 'accessModes']: relative(isRanged ? modes.slice(0, -1) : modes),
      defaultAccessMode: spec.get('accessModes').strings.find((mode) => /^Read(?:Write|Only)(?:Once|Many)$/.test(mode)),
      temporary: claim.owner !== undefined && !owner,
      partial: true,
      isLearnt: true,
    },
  ];
}

export function learnClaims(file: SourceFile, actions: readonly Action[], hasUsualFullname: boolean): ClaimRow[] {
  return file.objects
    .filter(({ kind }) => kind === 'PersistentVolumeClaim')
    .flatMap((claim) => learnClaim(claim, { file, actions, hasUsualFullname }));
}
