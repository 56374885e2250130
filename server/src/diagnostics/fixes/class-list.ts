// The quick fixes that write `storageClasses` in `.kubestow.yaml`.
import type { Position } from 'vscode-languageserver-types';
import { CHOSEN_CONFIGURATION, CONFIGURATION_NAMES, isConfiguration } from '../../derive/project-files';
import { Chunk } from '../../model/chunk';
import { applyEdits, setValue, type Edit } from '../../model/edits';
import { Field } from '../../model/field';
import type { KubeObject } from '../../model/objects';
import { SourceFile } from '../../model/source-file';
import { blockLines, endOf, inline, isJson, lineEndOf } from '../../model/yaml-writing';
import { dnsSubdomain } from '../../rules/apiserver/names';
import { lineEndAt, lineStartAt } from '../../text/strings';
import { quoted } from '../../text/wording';
import { referencesOf } from '../../workspace/references';
import type { FileView } from '../../workspace/view';
import type { PlacedFix } from './placing';

const KEY = 'storageClasses';

const classFieldsOf = (object: KubeObject): Field[] =>
  referencesOf(object).flatMap(({ kind, field }) =>
    kind === 'StorageClass' && !dnsSubdomain(field.string ?? '') ? field : [],
  );

function classOnLine({ workspace, uri }: FileView, line: number): string | undefined {
  for (const object of workspace.objectsFrom(uri)) {
    for (const { span, string } of classFieldsOf(object)) {
      const location = workspace.locate(object, span);
      if (location?.uri === uri && location.range.start.line === line) return string;
    }
  }
  return undefined;
}

/** In the files that a configuration applies to. */
function classesInUse({ workspace }: FileView, configuration: SourceFile | undefined, folder: string): string[] {
  const names = new Set<string>();
  for (const object of workspace.objects()) {
    const { uri } = object.chunk;
    if (!uri.startsWith(folder) || workspace.configurationOf(uri)?.uri !== configuration?.uri) continue;
    for (const { string = '' } of classFieldsOf(object)) names.add(string);
  }
  return [...names].sort();
}

function addNames(text: string, names: readonly string[]): Edit[] | undefined {
  const chunk = new Chunk(text);
  const root = Field.root(chunk.root, undefined, false);
  const insert = (at: number, inserted: string): Edit[] => [{ start: at, end: at, text: inserted }];
  const newline = lineEndOf(text);
  if (chunk.broken) return undefined;
  if (!root.present) {
    const start = text === '' || text.endsWith('\n') ? '' : newline;
    return insert(text.length, start + blockLines(KEY, names, 2).join(newline) + newline);
  }
  const list = root.get(KEY);
  const last = list.items.at(-1)?.node;
  if (!last || list.node?.type !== 'list') return list.empty ? setValue(chunk, list, names) : undefined;
  const written = names.map((name) => inline(name, isJson(text)));
  if (list.node.flow) return insert(endOf(last), written.map((name) => `, ${name}`).join(''));
  const dash = text.slice(lineStartAt(text, list.node.start), list.node.start + 1);
  return insert(lineEndAt(text, endOf(last)), written.map((name) => `${newline}${dash} ${name}`).join(''));
}

/**
 * In a configuration, and on a class's name while there is no list: writes the classes in use.
 * On a name that the list lacks: adds that one.
 */
export function classListFix(file: FileView, { line }: Position): PlacedFix | undefined {
  const { workspace, storageClasses: listed } = file;
  const isOwn = isConfiguration(file.uri);
  const name = isOwn ? undefined : classOnLine(file, line);
  const configuration = isOwn ? file.sourceFile : workspace.configurationOf(file.uri);
  const root = workspace.roots.find((folder) => file.uri.startsWith(`${folder}/`));
  const uri = configuration?.uri ?? (root && `${root}/${CONFIGURATION_NAMES[0]}`);
  if (!uri || uri === CHOSEN_CONFIGURATION || !(isOwn || name)) return undefined;

  const isOne = name !== undefined && listed !== undefined;
  const wanted = isOne ? [name] : classesInUse(file, configuration, uri.slice(0, uri.lastIndexOf('/') + 1));
  const names = wanted.filter((other) => !listed?.includes(other));
  const { text, lines } = configuration ?? new SourceFile('');
  const edits = names.length > 0 ? addNames(text, names) : undefined;
  if (!edits) return undefined;
  const title = isOne ? `Add ${quoted(name)} to ${KEY}` : `List the classes in use under ${KEY} in .kubestow.yaml`;
  const fix = { title, uri, safe: false, preferred: false };
  return configuration
    ? { ...fix, edits: edits.map(({ start, end, text: newText }) => ({ range: lines.rangeAt(start, end), newText })) }
    : { ...fix, edits: [], creates: [{ uri, text: applyEdits('', edits) }] };
}
