// Renders a chart again with marked values, to learn which value feeds which field, and which setting has no effect.
import { keyMeant, type Feed, type RenderedDocument, type ValueSteps, type UnreadValue } from '../../service';
import { familyOf, type Chart } from './chart';
import { HelmFailure } from './helm';
import { Marks, type Mark, type SetMark } from './marks';
import { documentsIn, readableTextOf, type Document } from './output';
import { blockOf, defaultsOf, keyOf, leavesOf, valueAt, withValueAt, type Leaf } from './values';

/** One run with marks. */
interface Probe {
  readonly marks: readonly Mark[];
  /** The marks that occur anywhere in the output. */
  readonly shown: ReadonlySet<Mark>;
  readonly documents: ReadonlyMap<string, Document>;
}

export interface ProbeSubject {
  readonly chart: Chart;
  /** The release's own values. */
  readonly given: unknown;
  /** The same over the chart's defaults. */
  readonly effective: unknown;
  /** The output for these. */
  readonly documents: readonly Document[];
  /** The keys of the dependencies that are not at hand, which may read anything below them. */
  readonly absentKeys: readonly string[];
  readonly render: (values: unknown) => Promise<string>;
}

const CLAIM_FIELD = /^(?:storage|storageClassName|accessModes|volumeMode|volumeName)$/;
const idOf = (steps: ValueSteps): string => JSON.stringify(steps);
const shows = (probe: Probe | undefined, mark: Mark): boolean => probe?.shown.has(mark) === true;

/** Undefined if there are no marks, or the chart refuses them. */
async function runProbe(
  { given, effective, render }: ProbeSubject,
  marks: readonly Mark[],
): Promise<Probe | undefined> {
  if (marks.length === 0) return undefined;
  const values = marks.reduce((all, { steps, text }) => withValueAt(all, effective, steps, text), given);
  try {
    const documents = documentsIn(await render(values));
    const output = documents.map(readableTextOf).join('\n');
    const shown = new Set(marks.filter(({ text }) => output.includes(text)));
    return { marks, shown, documents: new Map(documents.map((document) => [document.id, document])) };
  } catch (error) {
    if (error instanceof HelmFailure) return undefined;
    throw error;
  }
}

function feedsShown(probe: Probe | undefined, marks: readonly Mark[], { id }: Document): Feed[] {
  const shown = marks.filter((mark) => shows(probe, mark));
  return (probe?.documents.get(id)?.fields ?? []).flatMap(({ steps: field, value }) => {
    const mark = shown.find(({ text }) => String(value).includes(text));
    return mark ? { field, value: mark.steps, isWhole: value === mark.text, was: mark.was } : [];
  });
}

function sharedLength(one: ValueSteps, other: ValueSteps): number {
  const index = one.findIndex((step, at) => step !== other[at]);
  return index < 0 ? one.length : index;
}

const SIMILAR_KEYS = [
  /replica|instances/i,
  /^(?:size|storage\w*size|storage|capacity)$/i,
  /^storageClass/,
  /^accessMode/,
];
const isSimilar = (one: string, other: string): boolean =>
  one === other || SIMILAR_KEYS.some((pattern) => pattern.test(one) && pattern.test(other));

/**
 * Numbers and booleans take no mark, and a chart may refuse marks. Such a field goes with the equal value under a
 * similar key that lies nearest to the document's other values.
 */
function feedsByEquality({ fields }: Document, known: readonly Feed[], leaves: readonly Leaf[]): Feed[] {
  const fed = new Set(known.map(({ field }) => idOf(field)));
  const nearness = ({ steps }: Leaf): number =>
    Math.max(0, ...known.map(({ value }) => sharedLength(value, steps))) * 100 - steps.length;
  return fields
    .filter(({ steps, value }) => !fed.has(idOf(steps)) && (typeof value !== 'string' || known.length === 0))
    .flatMap(({ steps: field, value }) => {
      const equal = leaves.filter((leaf) => leaf.value === value && isSimilar(keyOf(leaf.steps), keyOf(field)));
      const [best, second] = equal.sort((one, other) => nearness(other) - nearness(one));
      const isClear = best && value !== null && (!second || nearness(best) > nearness(second));
      return isClear ? { field, value: best.steps, isWhole: true, was: value } : [];
    });
}

function templateTextOf(top: Chart): string {
  const files = [...familyOf(top)].flatMap(({ chart }) => [...chart.files]);
  return files.flatMap(([path, content]) => (path.startsWith('templates/') ? content.toString() : [])).join('\n');
}

/** A value is idle where its block is switched off, or belongs to a dependency that is not at hand. */
const isIdle = ({ effective, absentKeys }: ProbeSubject, steps: ValueSteps): boolean =>
  absentKeys.includes(String(steps[0])) ||
  steps.some((_, depth) => valueAt(effective, [...steps.slice(0, depth), 'enabled']) === false);

/** Whether a template has the key after the name of its block, as in `.persistence.size` or `(.persistence).size`. */
function namesKey(templates: string, block: ValueSteps, key: string): boolean {
  const words = [keyOf(block), key].map((word) => word.replace(/\W/g, '.'));
  return new RegExp(`${words.join('\\)?\\.')}\\b`).test(templates);
}

/** `silent` are the settings whose marks are not printed, and `read` the marks that are. */
function unreadAmong(silent: readonly Mark[], read: readonly Mark[], subject: ProbeSubject): UnreadValue[] {
  const { chart, given } = subject;
  const defaults = defaultsOf(chart);
  const templates = silent.length > 0 ? templateTextOf(chart) : '';
  return silent.flatMap(({ steps }): UnreadValue | [] => {
    const block = blockOf(steps);
    const key = keyOf(steps);
    const value = [...block, key];
    const isDefault = valueAt(defaults, value) !== undefined;
    // A template that names the key reads it under some condition.
    const isConditional = isDefault && namesKey(templates, block, key);
    if (value[0] === 'global' || isIdle(subject, value) || isConditional) return [];

    const beside = read.filter((mark) => idOf(blockOf(mark.steps)) === idOf(block)).map((mark) => keyOf(mark.steps));
    const meantKey = keyMeant(key, beside);
    if (meantKey !== undefined) return { value, meant: [...block, meantKey] };
    if (isDefault || valueAt(given, value) === undefined) return [];
    const tail = idOf(value.slice(-2));
    const isBlockKnown = valueAt(defaults, block) !== undefined;
    const elsewhere = read.find((mark) => idOf([...blockOf(mark.steps), keyOf(mark.steps)].slice(-2)) === tail);
    const isOtherLevel = elsewhere && blockOf(elsewhere.steps).length !== block.length;
    if (isOtherLevel && !isBlockKnown) return { value, meant: [...blockOf(elsewhere.steps), key] };
    return templates.includes(key) ? [] : { value };
  });
}

const printsAll = (probe: Probe, documents: readonly Document[]): boolean =>
  documents.every(({ id }) => probe.documents.has(id));

/** A key that is added may outrank one that is set, or change which objects there are. */
function disturbs(
  added: readonly Mark[],
  settings: readonly Mark[],
  probe: Probe,
  documents: readonly Document[],
): boolean {
  const takesField = (document: Document): boolean => {
    const printed = new Set(document.fields.map(({ steps }) => idOf(steps)));
    return feedsShown(probe, added, document).some(({ field }) => printed.has(idOf(field)));
  };
  const hasSameObjects = probe.documents.size === documents.length && printsAll(probe, documents);
  return !hasSameObjects || documents.some(takesField) || !settings.every((mark) => shows(probe, mark));
}

/** For most charts, one run serves the values that are set and the keys that are not. */
async function runProbes(
  subject: ProbeSubject,
  set: readonly SetMark[],
  unset: readonly Mark[],
): Promise<{ ofSet: Probe | undefined; ofUnset: Probe | undefined }> {
  const settings = set.filter(({ isSetting }) => isSetting);
  const ofBoth = unset.length > 0 ? await runProbe(subject, [...set, ...unset]) : undefined;
  if (ofBoth && !disturbs(unset, settings, ofBoth, subject.documents)) return { ofSet: ofBoth, ofUnset: ofBoth };
  const [ofAll, ofUnset] = await Promise.all([runProbe(subject, set), ofBoth ?? runProbe(subject, unset)]);
  // A chart may check a value against a list, as many do with access modes.
  const plainest = settings.filter(({ steps }) => !keyOf(steps).startsWith('accessMode'));
  const ofSet = ofAll ?? (plainest.length < set.length ? await runProbe(subject, plainest) : undefined);
  return { ofSet, ofUnset };
}

export async function probe(subject: ProbeSubject): Promise<{ documents: RenderedDocument[]; unread: UnreadValue[] }> {
  const { effective } = subject;
  const marks = new Marks();
  const set = marks.forSetValues(effective, subject.documents, (steps) => isIdle(subject, steps));
  const unset = marks.forUnsetKeys(effective, set);
  const { ofSet, ofUnset } = await runProbes(subject, set, unset);

  const leaves = [...leavesOf(effective)];
  const documents = subject.documents.map((document) => {
    const shown = feedsShown(ofSet, set, document);
    const possible = feedsShown(ofUnset, unset, document).filter(({ field }) => CLAIM_FIELD.test(keyOf(field)));
    const feeds = [...shown, ...feedsByEquality(document, shown, leaves), ...possible];
    return { source: document.source, text: document.text, feeds };
  });
  const tried = ofSet && printsAll(ofSet, subject.documents) ? ofSet.marks : [];
  const silent = set.filter((mark) => mark.isSetting && tried.includes(mark) && !shows(ofSet, mark));
  // Where a block is printed whole, every added key shows, so only a field of a claim proves that a key is read.
  const fed = new Set(documents.flatMap(({ feeds }) => feeds.map(({ value }) => idOf(value))));
  const read = [...set, ...unset].filter(({ steps }) => fed.has(idOf(steps)));
  const unread = unreadAmong(silent, read, subject);
  return { documents, unread: [...new Map(unread.map((one) => [idOf(one.value), one])).values()] };
}
