// The part of a hover that says what each build makes of a value.
import type { Range } from 'vscode-languageserver-types';
import { secretIn } from '../../model/secrets';
import type { ScalarNode } from '../../syntax/nodes';
import { addTo } from '../../text/lists';
import { codeSpan, escapeMarkdown } from '../../text/markdown';
import { shortened } from '../../text/strings';
import { listed } from '../../text/wording';
import { shownNameOf } from '../../workspace/summary';
import type { FileView } from '../../workspace/view';
import { titleOfBuild } from '../../workspace/whereabouts';
import { anyChunkAt } from '../hover/derived-sites';
import { linkToLine } from '../hover/links';
import { finalValuesOf, isReadAsStorage, isWrittenWithin, type FinalValue } from './final-values';
import { writtenValueAt, type WrittenValue } from './written-value';

const MAX_LINES = 12;
const MAX_NAMES = 3;
const MAX_VALUE = 100;

function fewOf(names: readonly string[]): string {
  const all = [...new Set(names)].sort();
  const shown = all.slice(0, MAX_NAMES);
  return listed(all.length > MAX_NAMES ? [...shown, `${all.length - MAX_NAMES} more`] : shown, 'and');
}

function describeValue(node: ScalarNode | undefined): string {
  if (!node) return 'not set';
  const secret = secretIn(node);
  if (secret !== undefined) return `*hidden*, since it comes from the Secret ${codeSpan(secret)}`;
  const text = codeSpan(shortened(node.source, MAX_VALUE));
  return node.placeholder ? `*unknown*, since these files do not fill in ${text}` : `**${text}**`;
}

function describeOrigin(node: ScalarNode | undefined, written: WrittenValue, { workspace }: FileView): string {
  if (!node?.origin) return '';
  if (isWrittenWithin(node, written.node)) return node.placeholder ? '' : ', from this line';
  const location = workspace.locateIn(node.origin.chunk, node);
  return location ? `, from ${linkToLine(location)}` : '';
}

/** Builds that get the same value from the same line share a line. Those that differ from what is written come first. */
function describeAll(values: readonly FinalValue[], written: WrittenValue, file: FileView): string {
  const groups = new Map<string, FinalValue[]>();
  for (const value of values) {
    const { node, usedIn, isOpen } = value;
    const where = usedIn ? ` in ${codeSpan(usedIn.field.path)}` : '';
    const caveat = isOpen ? '; something that cannot be followed may change it' : '';
    addTo(groups, `${describeValue(node)}${where}${describeOrigin(node, written, file)}${caveat}`, value);
  }
  const lines = Array.from(groups, ([outcome, group]) => {
    const builds = group.flatMap(({ build }) => (build ? escapeMarkdown(titleOfBuild(build, file.workspace)) : []));
    const objects = group.flatMap(({ usedIn }) => (usedIn ? codeSpan(shownNameOf(usedIn.object)) : []));
    const subject =
      builds.length > 0 && objects.length > 0 ? `${fewOf(builds)} (${fewOf(objects)})` : fewOf([...builds, ...objects]);
    return `- ${subject}: ${outcome}`;
  }).sort();
  const rest =
    lines.length > MAX_LINES ? [`- and ${lines.length - MAX_LINES} more, which Show Built Storage lists`] : [];
  return [...lines.slice(0, MAX_LINES), ...rest].join('\n');
}

/** A value that is computed, such as a name with a prefix, may well be made of the written one. */
const mayUse = ({ node }: FinalValue, written: ScalarNode): boolean =>
  node !== undefined &&
  (isWrittenWithin(node, written) || (node.origin?.editable === false && node.source.includes(written.source)));

export interface BuiltHover {
  readonly markdown: string;
  readonly range: Range;
  readonly differsByBuild: boolean;
  /** Every build gets the same value, and gets it from this line. */
  readonly isAsWritten: boolean;
}

export function builtHover(file: FileView, fileOffset: number): BuiltHover | undefined {
  const { workspace, sourceFile, uri } = file;
  const isRead = workspace.derivedFrom(uri).length > 0 || workspace.builds.some(({ reads }) => reads.has(uri));
  const chunk = isRead ? anyChunkAt(file, fileOffset) : undefined;
  const written = chunk && writtenValueAt(chunk, sourceFile.fromFileOffset(chunk, fileOffset));
  if (!chunk || !written) return undefined;
  const values = finalValuesOf(file, written);
  const differsByBuild = new Set(values.map(({ node }) => node?.source)).size > 1;
  const isAsWritten =
    values.length > 0 && !differsByBuild && values.every(({ node }) => node && isWrittenWithin(node, written.node));
  if (values.length === 0 && !isReadAsStorage(file, written)) return undefined;
  // Without a build, a value that stays as it is written needs no comment.
  if (isAsWritten && values.every(({ build }) => !build)) return undefined;
  const isVariable = written.node.placeholder !== undefined && values.length > 0;
  const isUnused = !isVariable && !values.some((value) => mayUse(value, written.node));
  const parts = [
    values.length > 0 && `As built:\n${describeAll(values, written, file)}`,
    isUnused && `No build uses the ${codeSpan(shortened(written.node.source, MAX_VALUE))} that is written here.`,
  ];
  return {
    markdown: parts.filter(Boolean).join('\n\n'),
    range: sourceFile.rangeOf(chunk, written.node),
    differsByBuild,
    isAsWritten,
  };
}
