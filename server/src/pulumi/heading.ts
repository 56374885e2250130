// The comments at the top of a program: what it lacks, and what to do before the first `pulumi up`.
import { shellWord } from '../cluster/kubectl';
import type { ConfigValue, Target } from './model';
import type { PulumiMessage } from './options';
import { describeFound } from './read/found';
import type { SourceReading } from './read/sources';

const LINE_WIDTH = 76;

export interface Advice {
  readonly text: string;
  /** For a POSIX shell. */
  readonly commands: readonly string[];
}

/** A name from a file may hold a line break, which would end a comment or start another command. */
const onOneLine = (text: string): string => text.replace(/[\p{C}\p{Zl}\p{Zp}]/gu, ' ');

function wrapped(text: string): string[] {
  const lines: string[] = [];
  for (const word of text.split(' ')) {
    const last = lines.at(-1);
    if (last !== undefined && last.length + word.length < LINE_WIDTH) lines[lines.length - 1] = `${last} ${word}`;
    else lines.push(word);
  }
  return lines;
}

function setCommand({ key, secret, suggestion, meaning }: ConfigValue): string {
  const separator = suggestion?.startsWith('-') ? ['--'] : [];
  const value = suggestion === undefined ? [] : [...separator, shellWord(suggestion)];
  const words = ['pulumi config set', ...(secret ? ['--secret'] : []), key, ...value];
  return `${words.join(' ')} # ${meaning}${suggestion === undefined ? '' : ', unless the cluster sets it otherwise'}`;
}

// Matches 1.20, true and ["a"], but not 5Gi.
const LOOKS_LIKE_JSON = /^(?:-?\d[\d.eE+-]*|true|false|null|["[{].*)$/s;

function asJsonText(value: ConfigValue): ConfigValue {
  const { type, suggestion = '' } = value;
  return type === 'string' && LOOKS_LIKE_JSON.test(suggestion)
    ? { ...value, suggestion: JSON.stringify(suggestion) }
    : value;
}

export function configAdvice(config: readonly ConfigValue[], { readsConfigAsJson, title }: Target): Advice[] {
  if (config.length === 0) return [];
  const text = "The program reads these values from its stack's configuration. A command without a value asks for it.";
  if (!readsConfigAsJson) return [{ text, commands: config.map(setCommand) }];
  const caveat = `${title} reads a value as JSON where it can, so put a text such as 1.20 or true in double quotes: '"1.20"'.`;
  return [{ text: `${text} ${caveat}`, commands: config.map(asJsonText).map(setCommand) }];
}

export const adviceAsMessage = (severity: PulumiMessage['severity'], { text, commands }: Advice): PulumiMessage => ({
  severity,
  message: onOneLine(text),
  commands: commands.map(onOneLine),
});

/** `own` is the heading of the first file. */
export function headingOf(
  own: readonly string[],
  { leftOut, unread }: SourceReading,
  advice: readonly Advice[],
): string[] {
  const list = (title: string, items: readonly string[]): string[] =>
    items.length > 0 ? [title, ...items.map((item) => `- ${item}`)] : [];
  return [
    own,
    list(
      'Left out, since only storage kinds are converted:',
      leftOut.map(({ object }) => describeFound(object)),
    ),
    list('Objects may be missing, since part of the input could not be read:', [...unread]),
    ...advice.map(({ text, commands }) => [...wrapped(text), ...commands.map((command) => `$ ${command}`)]),
  ]
    .filter((paragraph) => paragraph.length > 0)
    .flatMap((paragraph, index) => (index === 0 ? paragraph : ['', ...paragraph]));
}
