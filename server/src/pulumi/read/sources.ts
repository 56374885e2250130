// Files -> the storage objects to convert, and the names of what is left out.
import { LIMITS } from '../../text/limits';
import { SourceFile } from '../../model/source-file';
import type { Span } from '../../syntax/nodes';
import type { KubeObject } from '../../model/objects';
import { mayHoldStorage } from '../../model/recognise';
import { Field } from '../../model/field';
import type { Chunk } from '../../model/chunk';
import { quoted } from '../../text/wording';
import type { PulumiSource } from '../options';
import { Reporter, type ConversionLog } from '../report';
import { commentsOf, type Comment } from './comments';
import { firstPlaceholder, RENDER_FIRST } from './placeholders';
import { ValueReader } from './values';

export interface Found {
  readonly object: KubeObject;
  readonly reporter: Reporter;
  /** Those in its own text. */
  readonly comments: readonly Comment[];
  /** From documents that hold nothing else, such as a file's heading. */
  readonly commentsAbove: string[];
  readonly commentsBelow: string[];
}

export interface Findings {
  readonly found: Found[];
  /** Such as `Deployment db/web`. */
  readonly leftOut: string[];
}

const START = { start: 0, end: 0 };
const plainly = (text: string): string => (/^[\w./:-]{1,253}$/.test(text) ? text : quoted(text));

export function describe({ kind, name, namespace }: Pick<KubeObject, 'kind' | 'name' | 'namespace'>): string {
  return name ? `${plainly(kind)} ${plainly(namespace ? `${namespace}/${name}` : name)}` : plainly(kind);
}

class SourceReader {
  private readonly sourceFile: SourceFile;
  private readonly selections: readonly Span[] | undefined;
  private loose: string[] = [];

  constructor(
    private readonly source: PulumiSource,
    private readonly report: ConversionLog,
    private readonly findings: Findings,
  ) {
    const sourceFile = (this.sourceFile = new SourceFile(source.text, { everything: true, patch: source.patch }));
    this.selections = source.selections?.map(({ start, end }) => ({
      start: sourceFile.lines.offsetAt(start),
      end: sourceFile.lines.offsetAt(end),
    }));
  }

  read(): void {
    const { sourceFile, source, findings } = this;
    if (sourceFile.tooLarge) {
      this.report.add({
        severity: 'error',
        message: `${source.name} has more than ${LIMITS.fileSize / 2 ** 20} Mi characters, which is Kubestow's limit.`,
      });
    }
    const countBefore = findings.found.length;
    const faultsMatter = !source.found || mayHoldStorage(source.text);
    for (const chunk of sourceFile.chunks) {
      if (!this.isSelected(chunk, { start: 0, end: chunk.text.length })) continue;
      const reporter = new Reporter(this.report, source.name, sourceFile, chunk);
      if (!chunk.broken && !chunk.template) this.readUnit(chunk, reporter);
      else if (faultsMatter) this.refuse(chunk, reporter);
      else reporter.say('note', START, 'A document that holds no storage object and is not plain YAML is left out.');
    }
    const last = findings.found.length > countBefore ? findings.found.at(-1) : undefined;
    for (const comment of this.loose) last?.commentsBelow.push(comment);
  }

  private isSelected(chunk: Chunk, { start, end }: Span): boolean {
    const [from, to] = [this.sourceFile.toFileOffset(chunk, start), this.sourceFile.toFileOffset(chunk, end)];
    return this.selections?.some((selection) => selection.start < to && selection.end > from) ?? true;
  }

  private refuse(chunk: Chunk, reporter: Reporter): void {
    const [problem] = chunk.problems;
    if (problem && chunk.broken) return reporter.say('error', problem, problem.message);
    const span = firstPlaceholder(chunk);
    reporter.say(
      'error',
      span,
      `This is a template: ${quoted(chunk.text.slice(span.start, span.end))} awaits substitution. ${RENDER_FIRST}`,
    );
  }

  private readUnit(chunk: Chunk, reporter: Reporter): void {
    const comments = commentsOf(chunk);
    const objects = chunk.objects.filter(({ role }) => role !== 'claim-template' && role !== 'list');
    const lists = chunk.objects.filter(({ role }) => role === 'list');
    for (const list of lists) this.checkList(list, new Set(chunk.objects.map(({ root }) => root.node)), reporter);
    if (objects.length === 0) {
      const root = Field.root(chunk.root, undefined, false);
      if (lists.length === 0 && root.present)
        this.skipUnknownDocument(chunk.context.isItem && root.node?.type === 'list' ? root.item(0) : root, reporter);
      else if (!this.selections) for (const { text } of comments) this.loose.push(text);
    }
    let taken = 0;
    for (const object of objects) {
      const node = object.root.node ?? START;
      const from = taken;
      while (
        taken < comments.length &&
        (object === objects.at(-1) || (comments[taken]?.besideFrom ?? comments[taken]?.start ?? 0) < node.end)
      )
        taken++;
      if (!this.isSelected(chunk, node)) continue;
      if (object.role !== 'storage') {
        this.leaveOut(object, reporter);
        continue;
      }
      for (const problem of chunk.problems)
        if (node.start <= problem.start && problem.start < node.end) reporter.say('warning', problem, problem.message);
      this.findings.found.push({
        object,
        reporter,
        comments: comments.slice(from, taken),
        commentsAbove: this.loose,
        commentsBelow: [],
      });
      this.loose = [];
    }
  }

  private checkList({ root }: KubeObject, recognised: ReadonlySet<unknown>, reporter: Reporter): void {
    const items = root.get('items');
    const unsound = root.entries.filter(
      (field) => !field.spec || (field.name === 'items' && field.node?.type !== 'list'),
    );
    new ValueReader({ reporter, patch: false }).members(unsound);
    for (const item of items.items) if (!recognised.has(item.node)) this.skipUnknownDocument(item, reporter);
  }

  private leaveOut(object: KubeObject, reporter: Reporter): void {
    const name = describe(object);
    this.findings.leftOut.push(name);
    reporter.say('note', object.root.keySpan, `${name} is left out: only storage kinds are converted.`);
  }

  private skipUnknownDocument(root: Field, reporter: Reporter): void {
    const kind = root.get('kind');
    if (kind.isPlaceholder && !this.source.found)
      reporter.say('error', kind.span, `The kind awaits substitution, so this is a template. ${RENDER_FIRST}`);
    else reporter.say('note', root.keySpan, 'This is left out: it is no Kubernetes object of a kind that can be told.');
  }
}

export function readSources(sources: readonly PulumiSource[], report: ConversionLog): Findings {
  const findings = { found: [], leftOut: [] };
  for (const source of sources) new SourceReader(source, report, findings).read();
  return findings;
}
