// A Pulumi preview -> the same plan as for an edit of manifests.
import { shellWord } from '../../cluster/kubectl';
import { diagnose } from '../../diagnostics/diagnoser';
import type { Chunk } from '../../model/chunk';
import { Field } from '../../model/field';
import { isPulumiExport, isPulumiPreview } from '../../model/pulumi-state';
import { fullNameOf, type Plan, type PlanEntry, type PlanGap } from '../../plan/plan';
import { isPolicyCode } from '../../rules/policies';
import { addTo } from '../../text/lists';
import type { FileView } from '../../workspace/view';
import { judgeDeletion, lossOfData, type StepJudgement } from './deletions';
import { claimsOfOperator } from './operators';
import { ProgramPlaces } from './places';
import { TAKE_OVER } from './remedies';
import { deletesObject, holdsData, isStorageKind, Stack, subjectOf } from './stack';
import {
  partsOfUrn,
  readPreview,
  shownIdentityOf,
  type StepFailure,
  type ResourceState,
  type PreviewStep,
} from './steps';
import { judgeUpdate } from './updates';

const MAX_MESSAGE_LENGTH = 400;

export interface PreviewOptions {
  /** The URI that the program's paths count from. */
  readonly projectFolder: string;
  /** The objects whose loss is meant, each as `namespace/name` or `name`. */
  readonly acknowledged?: readonly string[];
}

export type PreviewPlan =
  | {
      readonly ok: true;
      readonly plan: Plan;
      /** The preview failed, and Pulumi plans deletions only at the end of one that succeeds. */
      readonly isCutShort: boolean;
    }
  | { readonly ok: false; readonly message: string };

function sizeOf(state: ResourceState | undefined): string | undefined {
  const spec = state?.latest.get('spec');
  return spec?.at('resources.requests.storage').quantityText ?? spec?.at('capacity.storage').quantityText;
}

// is invalid: spec.volumeMode: Unsupported value
const REFUSED_FIELD = /is invalid: \[?([\w.[\]]+: (?:Forbidden|(?:Invalid|Unsupported|Required|Duplicate) value))/;

/** Pulumi puts the URN first, and a diff or links on the lines below. */
function gistOf({ message, mayQuoteSecret }: StepFailure): string {
  if (mayQuoteSecret) {
    const field = REFUSED_FIELD.exec(message)?.[1] ?? 'see its diagnostics';
    return `${field}. Pulumi's whole message is not repeated, since it can quote a secret value.`;
  }
  const text = message
    .replace(/^resource "urn:pulumi:[^"]+" was not successfully \w+ by the Kubernetes API server: /, '')
    .replace(/\n(?:@@|To unprotect)[^]*/, '')
    .replace(/\s+/g, ' ');
  return text.length > MAX_MESSAGE_LENGTH ? `${text.slice(0, MAX_MESSAGE_LENGTH)}…` : text;
}

function withFailure(judgement: StepJudgement | undefined, failure: StepFailure): StepJudgement {
  if (/marked for protection|it is protected/.test(failure.message)) {
    const text =
      'Pulumi would delete or replace it, and its protect option stops pulumi up. Keep that option: without it, the data is at stake.';
    return {
      action: 'refused',
      verdict: 'stop',
      reasons: [text, ...(judgement?.reasons ?? [])],
      route: judgement?.route,
    };
  }
  if (/field conflict detected|Apply failed with \d+ conflict/.test(failure.message)) {
    const managers = new Set(Array.from(failure.message.matchAll(/conflicts? with "([^"]+)"/g), ([, name]) => name));
    const text = `The edited field is owned by ${[...managers].join(' and ') || 'another manager'}, so pulumi up fails on a conflict.`;
    return { action: 'refused', verdict: 'stop', reasons: [text], route: TAKE_OVER };
  }
  const text = `The preview fails on it: ${gistOf(failure)}`;
  if (judgement?.verdict !== 'stop') return { action: 'refused', verdict: 'stop', reasons: [text] };
  return {
    ...judgement,
    reasons: [...judgement.reasons, text, 'That stops a plain pulumi up, but not one with --skip-preview.'],
  };
}

function judge(step: PreviewStep, stack: Stack): StepJudgement | undefined {
  const subject = subjectOf(step);
  if (deletesObject(step)) return judgeDeletion(step, stack);
  const namespace = holdsData(subject) ? stack.deletionOfNamespace(step) : undefined;
  if (namespace) {
    const loss = lossOfData(step, stack);
    return {
      ...loss,
      action: 'deleted',
      reasons: [`Pulumi deletes its Namespace, and Kubernetes all that is in it. ${loss.text}`],
    };
  }
  if (step.op === 'update') return judgeUpdate(step, stack);
  if (!isStorageKind(subject) || stack.isTwin(step)) return undefined;
  if (step.op === 'create') return { action: step.isPatch ? 'updated' : 'created', verdict: 'ok', reasons: [] };
  if (step.op === 'import') return { action: 'unchanged', verdict: 'ok', reasons: ['Pulumi adopts it as it is.'] };
  if (step.op === 'same') return { action: 'unchanged', verdict: 'ok', reasons: [] };
  if (step.op === 'replace' && !step.isPatch)
    return {
      action: 'left-behind',
      verdict: 'warning',
      reasons: [
        'Pulumi replaces the resource. The old object stays with its data, as retainOnDelete is set, and the new one starts empty.',
      ],
    };
  const cause = step.isPatch
    ? 'Pulumi deletes only a patch of it, which removes the patched fields.'
    : 'Pulumi forgets it and leaves it in the cluster, as retainOnDelete is set.';
  return { action: 'kept', verdict: 'ok', reasons: [cause] };
}

function concernsStorage(step: PreviewStep, stack: Stack): boolean {
  const subject = subjectOf(step);
  return isStorageKind(subject) || stack.makesClaims(step) || (subject.kind === 'Namespace' && step.op !== 'create');
}

/** The dry run is skipped where a namespace or a value is not there yet, so the rules are asked too. */
function errorsByStart(file: FileView): Map<number | undefined, string[]> {
  const errors = new Map<number | undefined, string[]>();
  for (const { code, severity, message, objects } of diagnose(file)) {
    if (severity !== 'error' || isPolicyCode(code)) continue;
    for (const { owner, root } of objects) addTo(errors, (owner?.root ?? root).node?.start, message);
  }
  return errors;
}

function entryOf(step: PreviewStep, judgement: StepJudgement, stack: Stack, places: ProgramPlaces): PlanEntry {
  const { action, verdict, reasons, route, data, isCertain = true } = judgement;
  const subject = shownIdentityOf(step.urn, step.old ?? step.new);
  const size = sizeOf(step.old ?? step.new);
  const newSize = sizeOf(step.new);
  return {
    action,
    verdict,
    cluster: '',
    kind: subject.kind,
    namespace: subject.namespace,
    name: subject.name,
    size,
    newSize: newSize === size || step.op === 'same' ? undefined : newSize,
    data: data ?? (holdsData(subject) ? 'intact' : undefined),
    isCertain,
    by: 'Pulumi',
    place: places.of(stack.twinOf(step) ?? step),
    reasons,
    route,
  };
}

/** A loss can be meant. A refusal cannot, since pulumi up fails whatever is said here. */
function withAcknowledgement(entry: PlanEntry, acknowledged: readonly string[]): PlanEntry {
  if (entry.verdict !== 'stop' || entry.action === 'refused') return entry;
  const name = fullNameOf(entry);
  if (acknowledged.includes(name)) return { ...entry, verdict: 'acknowledged' };
  return {
    ...entry,
    reasons: [...entry.reasons, `If that is meant, kubestow plan passes with --acknowledge ${shellWord(name)}.`],
  };
}

function planOf(
  file: FileView,
  chunk: Chunk,
  root: Field,
  { projectFolder, acknowledged = [] }: PreviewOptions,
): PreviewPlan {
  const preview = readPreview(root, chunk);
  const stack = new Stack(preview, file);
  const places = new ProgramPlaces(file.sourceFile, chunk, projectFolder);
  const errors = errorsByStart(file);
  const failures = new Map(preview.failures.toReversed().map((failure) => [failure.urn, failure]));
  const known = new Set(preview.steps.map(({ urn }) => urn));
  // The engine prints no step for a resource that it refuses to plan.
  const unplanned = [...failures.values()].flatMap(({ urn, at }): PreviewStep[] =>
    urn === undefined || known.has(urn)
      ? []
      : [{ op: 'same', urn, at, old: undefined, new: undefined, isPatch: false, replaceReasons: [], changedPaths: [] }],
  );
  const entries: PlanEntry[] = [];
  for (const step of [...preview.steps, ...unplanned]) {
    const failure = failures.get(step.urn);
    const judgement = judge(step, stack);
    if (failure && (judgement || concernsStorage(step, stack))) {
      entries.push(entryOf(step, withFailure(judgement, failure), stack, places));
      failures.delete(step.urn);
      continue;
    }
    const invalid = step.op === 'same' || step.op === 'import' ? undefined : errors.get(step.new?.inputs.node?.start);
    const refusal: StepJudgement | undefined = invalid && { action: 'refused', verdict: 'stop', reasons: invalid };
    const gravest = judgement?.verdict === 'stop' ? judgement : (refusal ?? judgement);
    const claims = step.op === 'update' ? claimsOfOperator(step, step.new, stack) : [];
    const own = claims.length > 0 || !gravest ? claims : [entryOf(step, gravest, stack, places)];
    for (const entry of own)
      entries.push(withAcknowledgement({ ...entry, place: entry.place ?? places.of(step) }, acknowledged));
  }
  const isCutShort = preview.failures.length > 0;
  // The last error only says that the preview has failed.
  const others = [...failures.values()].filter(({ message }) => message !== 'preview failed');
  const gaps: PlanGap[] = others.map((failure) => ({
    place: places.inPreview(failure.at),
    text: `The preview fails: ${gistOf(failure)}`,
  }));
  if (isCutShort)
    gaps.push({
      place: places.inPreview(root.get('diagnostics')),
      text: 'A preview that fails may lack steps, and above all its deletions. Mend the cause, and preview again.',
    });
  const { stack: name } = partsOfUrn(root.get('steps').item(0).get('urn').string ?? '');
  return { ok: true, plan: { baseline: name ? `the stack ${name}` : 'the stack', entries, gaps }, isCutShort };
}

const isPreview = ({ broken, root }: Chunk): boolean => !broken && isPulumiPreview(Field.root(root, undefined, false));

export const holdsPreview = ({ sourceFile }: FileView): boolean =>
  sourceFile.text.includes('urn:pulumi:') && sourceFile.allChunks.some(isPreview);

export function planPreview(file: FileView, options: PreviewOptions): PreviewPlan {
  const chunks = file.sourceFile.allChunks;
  const broken = chunks.find((chunk) => chunk.broken);
  const previews = chunks.filter(isPreview);
  const [chunk] = previews;
  if (chunk && previews.length === 1) return planOf(file, chunk, Field.root(chunk.root, undefined, false), options);
  const advice = 'Make one with: pulumi preview --json --show-sames > preview.json';
  if (chunk) return { ok: false, message: 'It holds several previews. Give one at a time.' };
  if (chunks.some(({ root }) => isPulumiExport(Field.root(root, undefined, false))))
    return { ok: false, message: `It is a stack export, which holds no edit. ${advice}` };
  const cause = broken?.problems[0]
    ? `It is not whole JSON: ${broken.problems[0].message}`
    : 'It is not a Pulumi preview.';
  return { ok: false, message: `${cause} ${advice}` };
}
