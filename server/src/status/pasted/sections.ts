// Cuts pasted text into the outputs of single commands. Each line is looked at once.
import { LIMITS } from '../../text/limits';
import { cleanLines, indentOf, marginOf } from './clean-lines';
import { isEventRow } from './event-rows';
import type { PastedLine } from './printed-object';
import { isPrompt, readPrompt, type KubectlCommand } from './prompt';

export interface PastedSection {
  /** `other` is prose, logs and error messages. */
  readonly form: 'yaml' | 'description' | 'table' | 'events' | 'other';
  readonly lines: PastedLine[];
  /** The command above it, if that was pasted too. */
  readonly command: KubectlCommand | undefined;
}

const FENCE = /^\s*(?:```|~~~|<\/?(?:pre|code|details)>\s*$|\{(?:code|noformat)\b)/;
/** Matches `Name:         ledger`. */
const DESCRIPTION_START = /^Name:\s+[\w<*]\S*\s*$/;
/** Matches `StorageClass:  fast`, with which a description that lacks its first lines may start. */
const DESCRIPTION_PART =
  /^(?:Namespace|StorageClass|Status|Labels|Annotations|Finalizers|API Version|Kind|Containers|Conditions|Volumes):(?:\s|$)/;
/** Matches `NAME   STATUS   VOLUME` and `LAST SEEN   TYPE   REASON`. */
const TABLE_HEADER = /^(?:NAMESPACE|NAME|LAST SEEN)\s+[A-Z][A-Z\s()/-]+$/;
/** Matches `Events:` and `Type  Reason  Age  From  Message`. */
const EVENTS_HEADER = /^(?:Events:(?:\s+<none>)?\s*$|Type\s+Reason\s+Age\s)/;
/** Matches `kind: List`, `- name: data`, `"items": [` and `}`. */
const YAML_LINE = /^(?:(?:- +)?["']?[a-z$][\w./-]*["']?:(?:\s|$)|---|\{\s*(?:["{]|$)|[[\]}],?\s*$)/;
const YAML_FILLER = /^(?:-(?:\s|$)|#|$)/;
const KUBECTL_MESSAGE = /^(?:error|warning):/;
/** Matches `apiVersion: v1` and `{"kind": "List"`, without which lines are no manifest. */
const MANIFEST_KEY = /^[\s{-]*"?(?:(?:apiVersion|kind|metadata|items|spec|uid)"?:|status"?:(?! "?(?:True|False)))/;
const FIRST_OF_OBJECT = /^(?:apiVersion|Name):\s+\S/;

const looksLikeYaml = (content: string): boolean => YAML_LINE.test(content) && !KUBECTL_MESSAGE.test(content);

/** The form that a line starts, whatever came before it. */
function formStartedBy(content: string): PastedSection['form'] | undefined {
  if (DESCRIPTION_START.test(content)) return 'description';
  return TABLE_HEADER.test(content) ? 'table' : undefined;
}

function formOfFirstLine(content: string): PastedSection['form'] {
  if (EVENTS_HEADER.test(content) || isEventRow(content)) return 'events';
  if (DESCRIPTION_PART.test(content)) return 'description';
  return formStartedBy(content) ?? (looksLikeYaml(content) ? 'yaml' : 'other');
}

class Splitter {
  readonly sections: PastedSection[] = [];
  private current: PastedSection | undefined;
  private command: KubectlCommand | undefined;
  /** The least indentation in the current section. */
  private margin = 0;
  private isAfterBlank = false;
  /** The current description has reached its Events, which come last. */
  private isInEvents = false;

  add(line: PastedLine): void {
    const content = line.text.slice(0, LIMITS.printedLineLength).trim();
    const indent = indentOf(line.text);
    const isNested = this.current?.form === 'yaml' && indent > this.margin;
    const command = isNested ? undefined : readPrompt(content);
    const isFence = !isNested && FENCE.test(content);
    if (command || isFence || (!isNested && isPrompt(content))) {
      // A fence may stand between a command and its output, but one after the output ends the command's reach.
      if (!isFence || this.current) this.command = command;
      this.current = undefined;
    } else if (content === '') {
      this.current?.lines.push(line);
    } else {
      if (!this.current || !(isNested || this.continues(this.current, content, indent))) this.open(content, indent);
      this.margin = Math.min(this.margin, indent);
      this.isInEvents ||= EVENTS_HEADER.test(content);
      this.current?.lines.push(this.current.form === 'yaml' ? line : shortened(line));
    }
    this.isAfterBlank = content === '';
  }

  private continues({ form }: PastedSection, content: string, indent: number): boolean {
    const next = formOfFirstLine(content);
    if (form === 'other') return next === 'other';
    if (form === 'yaml') {
      // A stray line inside a manifest is a mistake, which the parser describes better.
      const isStray = next === 'other' && !this.isAfterBlank && !/error/i.test(content);
      return next === 'yaml' || YAML_FILLER.test(content) || isStray;
    }
    if (form === 'description' && indent > this.margin) return true;
    if (formStartedBy(content) || /^(?:apiVersion:|---$|\{$|Error from server|Error: [A-Z]+ FAILED)/.test(content))
      return false;
    if (form === 'description' && !this.isInEvents) return !this.isAfterBlank || /^[A-Z][\w -]{0,40}:/.test(content);
    if (content.startsWith('Events:')) return false;
    return !this.isAfterBlank || (form !== 'table' && isEventRow(content));
  }

  private open(content: string, indent: number): void {
    const form = formOfFirstLine(content);
    // One command prints several tables or descriptions, but prose ends its output.
    if (this.current?.form === 'other') this.command = undefined;
    this.current = { form, lines: [], command: this.command };
    this.sections.push(this.current);
    this.margin = indent;
    this.isInEvents = false;
  }
}

const shortened = (line: PastedLine): PastedLine => ({ ...line, text: line.text.slice(0, LIMITS.printedLineLength) });

/** A selection that starts at the first word leaves the indentation of that line behind. */
function withFirstIndent(section: PastedSection): PastedSection {
  const [first, ...rest] = section.lines;
  const margin = marginOf(rest);
  if (!first || !FIRST_OF_OBJECT.test(first.text) || margin === 0 || margin === Infinity) return section;
  return { ...section, lines: [{ ...first, text: ' '.repeat(margin) + first.text }, ...rest] };
}

export function sectionsOf(uri: string, text: string): PastedSection[] {
  const splitter = new Splitter();
  for (const line of cleanLines(uri, text)) splitter.add(line);
  return splitter.sections.map((section) =>
    section.form === 'yaml' && !section.lines.some((line) => MANIFEST_KEY.test(line.text))
      ? { ...section, form: 'other', lines: section.lines.map(shortened) }
      : withFirstIndent(section),
  );
}
