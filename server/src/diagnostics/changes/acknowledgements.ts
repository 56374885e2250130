// The comments by which an edit says that it means to lose data. Only those that the edit itself adds count.
import { objectOf, type GapOwner, type Outcome } from '../../account/outcome';
import { fullNameOf } from '../../account/wording';
import { directivesIn, type PlacedDirective } from '../../model/directives';
import { lineEndOf } from '../../model/edits';
import type { KubeObject } from '../../model/objects';
import type { SourceFile } from '../../model/source-file';
import { addTo } from '../../text/lists';
import { isInside } from '../../text/uris';
import type { PlacedFix } from '../fixes/placing';
import type { PlacedFinding } from './findings';
import { linesOf } from './hunks';
import type { ComparedSnapshots } from './sides';

/** One word, such as `shop/ledger`. What a template decides is spelt without its braces and spaces. */
const asWord = (name: string): string => name.replace(/[^\w./:-]+/g, '_').replace(/-(?=-)/g, '-_');

const wordFor = (object: KubeObject): string => asWord(fullNameOf(object));

export const ownerAcknowledgedAs = ({ namespace, name }: GapOwner): string =>
  asWord(namespace ? `${namespace}/${name}` : name);

export const acknowledgedAs = (outcome: Outcome): string => wordFor(objectOf(outcome));

interface AddedComment extends PlacedDirective {
  readonly file: SourceFile;
}

/** A comment that only moves, with its file or to another, is not added. */
function addedComments({ baseline, current, changed }: ComparedSnapshots): AddedComment[] {
  const singly = ({ directive, line }: PlacedDirective): PlacedDirective[] =>
    directive.type === 'acknowledge'
      ? directive.names.map((name) => ({ line, directive: { ...directive, names: [name], reason: '' } }))
      : [{ directive, line }];
  const stock = new Map<string, number>();
  for (const uri of changed) {
    for (const { directive } of directivesIn(baseline.workspace.sourceFile(uri)?.text ?? '').flatMap(singly)) {
      const key = JSON.stringify(directive);
      stock.set(key, (stock.get(key) ?? 0) + 1);
    }
  }
  return [...changed].flatMap((uri) => {
    const file = current.sourceFile(uri);
    if (!file) return [];
    return directivesIn(file.text)
      .flatMap(singly)
      .flatMap((placed) => {
        const key = JSON.stringify(placed.directive);
        const left = stock.get(key) ?? 0;
        stock.set(key, left - 1);
        return left > 0 ? [] : { ...placed, file };
      });
  });
}

export const acknowledgedNames = (sides: ComparedSnapshots): ReadonlySet<string> =>
  new Set(addedComments(sides).flatMap(({ directive }) => (directive.type === 'acknowledge' ? directive.names : [])));

/** A reason names `shop/ledger` anywhere, and a bare `ledger` only at its start, where it is no ordinary word. */
function namesIn(reason: string): string[] {
  const words = reason.split(/[\s,;"'`()]+/).map((word) => word.replace(/[.:]$/, ''));
  // old-cache, tmp and scratch are no longer needed
  const [leading = ''] = /^[\w.-]+(?:(?:,\s*|,?\s+and\s+)[\w.-]+)*/.exec(reason) ?? [];
  return [...words.filter((word) => word.includes('/')), ...leading.split(/,?\s+and\s+|,\s*/)];
}

function lineMeantBy({ file, line }: AddedComment, scope: string): number {
  if (scope === 'line') return line;
  const lines = linesOf(file);
  let next = line + 1;
  while (/^\s*(?:#|$)/.test(lines[next] ?? 'end')) next++;
  return next;
}

/** `findings` are all of the edit's. A name without a namespace counts only if they have one object of that name. */
export function readAcknowledgements(
  sides: ComparedSnapshots,
  findings: readonly PlacedFinding[],
): (finding: PlacedFinding) => boolean {
  const accepted = new Set<string>();
  for (const comment of findings.length > 0 ? addedComments(sides) : []) {
    const { directive, file } = comment;
    if (directive.type === 'acknowledge') for (const name of directive.names) accepted.add(`* ${name}`);
    if (directive.type !== 'disable') continue;
    for (const code of directive.codes) {
      for (const name of namesIn(directive.reason)) accepted.add(`${code} ${name}`);
      if (directive.scope !== 'file') accepted.add(`${code} ${file.uri} ${lineMeantBy(comment, directive.scope)}`);
    }
  }
  if (accepted.size === 0) return () => false;
  const bareOf = (name: string): string => name.slice(name.indexOf('/') + 1);
  const namesakes = new Map<string, string[]>();
  for (const name of new Set(findings.map(({ outcome }) => acknowledgedAs(outcome))))
    addTo(namesakes, bareOf(name), name);

  return ({ rule: { code }, outcome, at, location }) => {
    const name = acknowledgedAs(outcome);
    const isUnique = namesakes.get(bareOf(name))?.length === 1;
    const { owner } = objectOf(outcome);
    // The name of a StatefulSet stands for all its claims.
    const full = owner ? [name, wordFor(owner)] : [name];
    const names = isUnique ? [...full, ...full.map(bareOf)] : full;
    const isNamed = names.some((one) => accepted.has(`* ${one}`) || accepted.has(`${code} ${one}`));
    // A comment on the edited line names it by its place. A removed object has no line.
    return isNamed || (at !== undefined && accepted.has(`${code} ${location.uri} ${location.range.start.line}`));
  };
}

/** The comment goes at the top of the finding's file. If that is gone or is JSON, it goes in the configuration. */
export function acknowledgingFix({ current }: ComparedSnapshots, uri: string, names: readonly string[]): PlacedFix[] {
  const comment = `# kubestow: acknowledge ${names.join(' ')}`;
  const title = `Acknowledge that ${names.length > 2 ? `${names.length} objects` : names.join(' and ')} can lose data`;
  const fix = { title, safe: false, preferred: false };
  const own = current.sourceFile(uri);
  const file = own && own.dialect !== 'json' ? own : current.configurationOf(uri);
  if (file) {
    const start = { line: 0, character: 0 };
    return [
      { ...fix, uri: file.uri, edits: [{ range: { start, end: start }, newText: comment + lineEndOf(file.text) }] },
    ];
  }
  const root = current.roots.find((folder) => isInside(folder, uri));
  return root ? [{ ...fix, uri, edits: [], creates: [{ uri: `${root}/.kubestow.yaml`, text: `${comment}\n` }] }] : [];
}
