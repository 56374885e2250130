// Reads text as people paste it, in any of kubectl's forms, into one YAML file that remembers where each line came from.
import { SourceFile } from '../../model/source-file';
import { LIMITS } from '../../text/limits';
import { readEvent, regardingOf } from '../events';
import { phaseOf } from '../fields';
import { isWrapped } from './clean-lines';
import { readDescription } from './description';
import { readEventRows, unnamedAt, type PrintedEvent } from './event-rows';
import { mergeObjects } from './merging';
import { readMessages, withStorageSubject } from './messages';
import { writeObject, type PastedLine, type SourceLine, type WrittenLine } from './printed-object';
import { unreadAt, type Reading, type UnreadLine } from './reading';
import { sectionsOf, type PastedSection } from './sections';
import { readTable } from './table';
import { mendYaml } from './yaml-lines';

export interface Transcript {
  readonly file: SourceFile;
  /** One for each line of `file`. */
  readonly lines: readonly WrittenLine[];
  readonly unread: readonly UnreadLine[];
  /** The pasted lines of objects that are not whole. */
  readonly cutLines: readonly SourceLine[];
  /** Some objects come from a table, a description or a message. */
  readonly hasPrintedObjects: boolean;
  /** That of the printed objects, if they have just one. */
  readonly namespace: string | undefined;
}

const TRANSCRIPT_URI = 'pasted:text';

function pastLimit(at: SourceLine, limit: number, things: string): Reading[] {
  const message = `This has more than ${limit.toLocaleString('en')} ${things} that are not YAML or JSON, which is Kubestow's limit, so none of them is read. Paste less, or the output of kubectl get -o yaml.`;
  return [{ unread: [unreadAt(at, message)], isPastLimit: true }];
}

function readSection(section: PastedSection): Reading[] {
  const { form, lines, command } = section;
  if (form === 'other') return [readMessages(lines, command)];
  if (form === 'events') {
    const { name, namespace } = command ?? {};
    const owner = name ? { kind: command?.kind, name } : { uid: unnamedAt(lines[0] as PastedLine) };
    return [{ events: readEventRows(lines, { ...owner, namespace }) }];
  }
  const reading = form === 'table' ? readTable(section) : readDescription(section);
  return [reading, readMessages(reading.otherLines ?? [], command)];
}

function readPrinted(sections: readonly PastedSection[]): Reading[] {
  const extraLine = sections.flatMap(({ lines }) => lines)[LIMITS.printedLines];
  if (extraLine) return pastLimit(extraLine, LIMITS.printedLines, 'lines');
  const readings = sections.flatMap(readSection);
  const extra = readings.flatMap(({ objects = [], events = [] }) => [...objects, ...events])[LIMITS.printedObjects];
  return extra ? pastLimit(extra.at, LIMITS.printedObjects, 'objects and Events') : readings;
}

const fileOf = (lines: readonly WrittenLine[], earlier = new SourceFile('', { uri: TRANSCRIPT_URI })): SourceFile =>
  earlier.withText(lines.map(({ text }) => `${text}\n`).join(''));

/** The Events of a dump that holds nothing else. They are all that tells of their claims. */
function eventsAlone(files: readonly SourceFile[]): PrintedEvent[] {
  const isEventOrList = ({ kind }: { kind: string }): boolean => kind === 'Event' || kind === 'List';
  if (!files.every(({ objects }) => objects.every(isEventOrList))) return [];
  const events = files.flatMap((file) =>
    file.objects.filter(({ kind }) => kind === 'Event').map((object) => ({ file, ...readEvent(object) })),
  );
  // A dump does not say when it was taken, but that was no earlier than its newest Event.
  const now = events.reduce((newest, { time }) => (time > newest ? time : newest), 0);
  return events.flatMap(({ file, object, reason, message, time, repeatedFor }) => {
    const regarding = { ...regardingOf(object), uid: undefined };
    const at = { uri: file.uri, line: file.rangeOf(object.chunk, object.root.keySpan).start.line + 1 };
    const age = Number.isNaN(time) ? undefined : now - time;
    return regarding.kind === 'PersistentVolumeClaim' ? { at, reason, message, age, repeatedFor, regarding } : [];
  });
}

/** Flux and Argo CD keep the error of a failed deployment in the status of their own resources. */
function deployerMessages({ lines }: PastedSection): Reading[] {
  if (!lines.some(({ text }) => /^[\s"-]*apiVersion"?: "?(?:\w+\.toolkit\.fluxcd\.io|argoproj\.io)\//.test(text)))
    return [];
  const messages: { at: PastedLine; column: number; parts: string[] }[] = [];
  let isOpen = false;
  for (const line of lines) {
    const [, start, first] = /^([ -]*)"?message"?: (.*)/.exec(line.text) ?? [];
    isOpen = start !== undefined || (isOpen && line.text.search(/\S/) > (messages.at(-1)?.column ?? 0));
    if (start !== undefined) messages.push({ at: line, column: start.length, parts: [first ?? ''] });
    else if (isOpen) messages.at(-1)?.parts.push(line.text.trim());
  }
  const unquoted = (parts: string[]): string =>
    parts
      .join(' ')
      .replace(/^(?:[|>]-? |["'])|["'],?$/g, '')
      .replaceAll("''", "'");
  return messages.map(({ at, parts }) => ({
    ...readMessages([{ ...at, text: unquoted(parts).slice(0, LIMITS.printedLineLength) }], undefined),
    unread: [],
  }));
}

const hasContent = ({ objects = [], events = [], isPastLimit = false }: Reading): boolean =>
  isPastLimit || objects.length + events.length > 0;
/** Matches `Here is my claim:`, but not a comment or a word that has slipped out of a manifest. */
const isSentence = ({ text }: PastedLine): boolean => /^[A-Za-z][^\s:]* \S+ \S/.test(text);

/** Undefined where the files are plain YAML or JSON, which the engine reads as they are. */
export function readTranscript(files: readonly SourceFile[]): Transcript | undefined {
  if (files.some(({ tooLarge }) => tooLarge)) return undefined;
  const sections = files.flatMap(({ uri, text }) => sectionsOf(uri, text));
  const yaml = sections.filter(({ form }) => form === 'yaml');
  const printed = sections.filter(({ form }) => form !== 'yaml');
  const readings = [...readPrinted(printed), ...yaml.flatMap(deployerMessages)];
  if (printed.length === 0) readings.push({ events: eventsAlone(files) });
  const documents = yaml.map(mendYaml);
  const isPasted =
    readings.some(hasContent) ||
    documents.some(({ isMended }) => isMended) ||
    files.some(({ text }) => isWrapped(text)) ||
    printed.some(({ form, lines }) => form !== 'other' || lines.some(isSentence));
  if (!isPasted) return undefined;

  const yamlLines = documents.flatMap(({ lines }) => (lines[0] ? [{ ...lines[0], text: '---' }, ...lines] : []));
  const yamlFile = fileOf(yamlLines);
  const objects = mergeObjects(
    readings.flatMap((reading) => reading.objects ?? []),
    readings.flatMap((reading) => reading.events ?? []).map(withStorageSubject),
    yamlFile.objects.filter(({ owner }) => !owner).map((object) => ({ ...object, phase: phaseOf(object) })),
  );
  const lines = [...yamlLines, ...objects.flatMap(writeObject)];
  const namespaces = new Set(objects.flatMap(({ namespace }) => namespace ?? []));
  return {
    file: fileOf(lines, yamlFile),
    lines,
    unread: [...readings, ...documents].flatMap(({ unread }) => unread ?? []),
    cutLines: [
      ...documents.flatMap(({ shortened }) => shortened),
      ...objects.flatMap(({ at, isCut }) => (isCut ? at : [])),
    ],
    hasPrintedObjects: objects.length > 0,
    namespace: namespaces.size === 1 ? [...namespaces][0] : undefined,
  };
}
