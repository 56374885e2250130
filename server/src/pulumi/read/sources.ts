// Files and folders -> the objects to convert, and what is left out.
import { isKustomization } from '../../derive/builds/builds';
import { hasDoubt } from '../../model/certainty';
import { Field } from '../../model/field';
import type { Chunk } from '../../model/chunk';
import type { KubeObject, ParsedChunk } from '../../model/objects';
import { mayHoldStorage } from '../../model/recognise';
import type { SourceFile } from '../../model/source-file';
import { unreadIn } from '../../model/unread';
import { folderOf, isInside } from '../../text/uris';
import { quoted } from '../../text/wording';
import { Reporter, type ConversionLog } from '../log';
import type { DeploymentChoice, PulumiInput, PulumiOptions, PulumiSource } from '../options';
import { readBuilds, type BuiltReading } from './builds';
import { commentsOf, type Comment } from './comments';
import { describeFound, placeOf, type FoundObject } from './found';
import { firstPlaceholder, RENDER_FIRST } from './placeholders';
import { isSelected } from './selections';
import { ValueReader } from './values';

export interface SourceReading {
  readonly found: FoundObject[];
  /** Of kinds that are not converted. */
  readonly leftOut: Pick<FoundObject, 'object' | 'reporter'>[];
  /** The places where objects may be lost, such as `dump.yaml:12`. */
  readonly unread: Set<string>;
  /** How many more objects there would be without the selections. */
  unselected: number;
  /** Set where the user has to choose among builds. */
  readonly buildChoices?: readonly DeploymentChoice[];
}

const START = { start: 0, end: 0 };
const mayHoldObjects = (text: string): boolean => /^kind:/m.test(text) && /^apiVersion:/m.test(text);

const isWanted = ({ role }: KubeObject, all: boolean): boolean =>
  role === 'storage' || (all && role !== 'list' && role !== 'claim-template');

function refuse(chunk: ParsedChunk, reporter: Reporter): void {
  const [problem] = chunk.problems;
  if (problem && chunk.broken) return reporter.say('error', problem, problem.message);
  const span = firstPlaceholder(chunk);
  const text = quoted(chunk.text.slice(span.start, span.end));
  reporter.say('error', span, `This is a template: ${text} awaits substitution. ${RENDER_FIRST}`);
}

class SourceReader {
  private readonly sourceFile: SourceFile;
  private loose: string[] = [];

  constructor(
    private readonly source: PulumiSource,
    private readonly all: boolean,
    private readonly log: ConversionLog,
    private readonly reading: SourceReading,
  ) {
    this.sourceFile = source.file.sourceFile;
  }

  read(): void {
    const { sourceFile, source, reading, log } = this;
    const countBefore = reading.found.length;
    const faultsMatter =
      !source.found || mayHoldStorage(sourceFile.text) || (this.all && mayHoldObjects(sourceFile.text));
    const lostLines = this.reportUnread();
    for (const chunk of sourceFile.allChunks) {
      if (chunk.context.remark) continue;
      const reporter = new Reporter(log, source.file.workspace, chunk);
      if (!isSelected(source, chunk))
        reading.unselected += chunk.objects.filter((each) => isWanted(each, this.all)).length;
      else if (!chunk.broken && !chunk.template) this.readChunk(chunk, reporter, lostLines);
      else if (faultsMatter) refuse(chunk, reporter);
      else reporter.say('note', START, 'Skipped: this document holds no storage object and is not plain YAML.');
    }
    const last = reading.found.length > countBefore ? reading.found.at(-1) : undefined;
    for (const comment of this.loose) last?.commentsBelow.push(comment);
  }

  /** A syntax error stops conversion, and is reported with its document. Returns the lines of what does not. */
  private reportUnread(): Set<number> {
    const { sourceFile, source, log } = this;
    const lines = new Set<number>();
    for (const { range, message } of unreadIn(sourceFile)) {
      const chunk = sourceFile.chunkAt(sourceFile.lines.offsetAt(range.start));
      if (chunk?.broken && !chunk.context.remark) continue;
      if (chunk && !isSelected(source, chunk)) continue;
      const place = log.placeOf({ uri: source.file.uri, range });
      log.add({ severity: sourceFile.tooLarge ? 'error' : 'warning', place, message: `Unread: ${message}` });
      this.reading.unread.add(`${source.name}:${range.start.line + 1}`);
      lines.add(range.start.line);
    }
    return lines;
  }

  /** A kustomization, or the settings of some tool that a folder happens to hold. */
  private isConfiguration({ role, apiVersion, root }: KubeObject): boolean {
    if (role !== 'foreign') return false;
    const isNameless = !root.at('metadata.name').node && !root.at('metadata.generateName').node;
    return apiVersion?.startsWith('kustomize.config.k8s.io/') === true || (isNameless && this.source.found === true);
  }

  private readChunk(chunk: Chunk, reporter: Reporter, lostLines: ReadonlySet<number>): void {
    const comments = commentsOf(chunk);
    const objects = chunk.objects.filter(({ role }) => role !== 'claim-template' && role !== 'list');
    const lists = chunk.objects.filter(({ role }) => role === 'list');
    for (const list of lists) this.checkList(list, new Set(chunk.objects.map(({ root }) => root.node)), reporter);
    if (objects.length === 0) {
      const root = Field.root(chunk.root, undefined, false);
      const isReported = lostLines.has(this.sourceFile.rangeOf(chunk, chunk.root ?? START).start.line);
      if (lists.length === 0 && root.present && !isReported)
        this.skipUnknownDocument(chunk.context.isItem && root.node?.type === 'list' ? root.item(0) : root, reporter);
      else if (!this.source.selections) for (const { text } of comments) this.loose.push(text);
    }
    let taken = 0;
    for (const object of objects) {
      const node = object.root.node ?? START;
      const from = taken;
      const isBefore = (comment: Comment | undefined): boolean =>
        comment !== undefined && (object === objects.at(-1) || (comment.besideFrom ?? comment.start) < node.end);
      while (isBefore(comments[taken])) taken++;
      if (!isSelected(this.source, chunk, node)) this.reading.unselected += Number(isWanted(object, this.all));
      else if (this.isConfiguration(object))
        reporter.say(
          'note',
          object.root.keySpan,
          `Skipped: this ${describeFound(object)} is not applied to a cluster.`,
        );
      else if (!isWanted(object, this.all)) this.reading.leftOut.push({ object, reporter });
      else if (hasDoubt(object, 'cut-off')) this.skipCutObject(object, reporter);
      else this.take(object, reporter, comments.slice(from, taken));
    }
  }

  private take(object: KubeObject, reporter: Reporter, comments: readonly Comment[]): void {
    const { start, end } = object.root.node ?? START;
    for (const problem of object.chunk.problems)
      if (start <= problem.start && problem.start < end) reporter.say('warning', problem, problem.message);
    this.reading.found.push({
      object,
      file: this.source.file,
      reporter,
      comments,
      commentsAbove: this.loose,
      commentsBelow: [],
      earlierNames: [],
    });
    this.loose = [];
  }

  /** A dump prints status last, so an object that has reached it has its whole spec. */
  private skipCutObject(object: KubeObject, reporter: Reporter): void {
    if (object.root.entries.at(-1)?.name === 'status') return this.take(object, reporter, []);
    reporter.say(
      'warning',
      object.root.keySpan,
      `${describeFound(object)} is left out: the dump may be cut off inside it.`,
    );
  }

  private checkList({ root }: KubeObject, recognised: ReadonlySet<unknown>, reporter: Reporter): void {
    const invalid = root.entries.filter(
      (field) => !field.spec || (field.name === 'items' && field.node?.type !== 'list'),
    );
    new ValueReader({ reporter, patch: false }).members(invalid);
    for (const item of root.get('items').items)
      if (!recognised.has(item.node)) this.skipUnknownDocument(item, reporter);
  }

  private skipUnknownDocument(root: Field, reporter: Reporter): void {
    const kind = root.get('kind');
    if (kind.isPlaceholder && !this.source.found)
      reporter.say('error', kind.span, `The kind awaits substitution, so this is a template. ${RENDER_FIRST}`);
    else reporter.say('note', root.keySpan, 'Skipped: this document is not a recognisable Kubernetes object.');
  }
}

/** Marks the deployers whose builds the program holds, and leaves out those of the builds that were not chosen. */
function withDeployers(reading: SourceReading, { chosenDeployers, deployers }: BuiltReading): SourceReading {
  if (deployers.size === 0) return reading;
  const placeOfFound = ({ object }: Pick<FoundObject, 'object'>): string => placeOf(object.chunk, object.root.node);
  const found = reading.found.flatMap((each): FoundObject | [] => {
    const { object, reporter } = each;
    const chosen = chosenDeployers.get(placeOfFound(each));
    if (chosen) return { ...each, isSuperseded: true, deployedNamespace: chosen.namespace };
    if (!deployers.has(placeOfFound(each))) return each;
    reporter.say('note', object.root.keySpan, `This ${object.kind} is left out, since its build was not chosen.`);
    return [];
  });
  return { ...reading, found, leftOut: reading.leftOut.filter((each) => !deployers.has(placeOfFound(each))) };
}

export function readSources(input: PulumiInput, options: PulumiOptions, log: ConversionLog): SourceReading {
  const all = options.all === true;
  const unread = new Set<string>();
  const built = readBuilds(input, options, log, unread);
  const unselected = built.unselected.filter(({ object }) => isWanted(object, all)).length;
  const reading: SourceReading = { found: [], leftOut: [], unread, unselected, buildChoices: built.choices };
  for (const found of built.found) {
    const { object, reporter } = found;
    if (!isWanted(object, all)) reading.leftOut.push(found);
    else if (object.chunk.broken || object.chunk.template) refuse(object.chunk, reporter);
    else reading.found.push(found);
  }
  const read = built.reads;
  const kustomizations = input.sources.filter(({ file }) => isKustomization(file.uri) && read.has(file.uri));
  for (const source of input.sources) {
    const { name, found, file } = source;
    if (read.has(file.uri)) continue;
    const owner = found && kustomizations.find((each) => isInside(folderOf(each.file.uri), file.uri));
    if (owner) {
      const holdsObjects = file.sourceFile.allChunks.some(({ objects }) =>
        objects.some((each) => each.name && isWanted(each, all)),
      );
      if (holdsObjects)
        log.add({ severity: 'note', message: `${name} is left out, since ${owner.name} does not include it.` });
      continue;
    }
    new SourceReader(source, all, log, reading).read();
  }
  const result = withDeployers(reading, built);
  for (const file of new Set(result.found.flatMap((each) => (each.object.build ? [] : each.file)))) {
    const [build] = file.workspace.isBuilt(file.uri) ? file.workspace.buildsOf(file.uri) : [];
    if (!build) continue;
    const message = `${log.nameOf(file.uri)} is converted as it is written. To get what ${build.label} makes of it, convert that kustomization.`;
    log.add({ severity: 'note', message });
  }
  return result;
}
