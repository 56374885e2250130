// Makes a rename in a copy of the workspace, builds both, and tells what else differs than the name.
import { TextDocument } from 'vscode-languageserver-textdocument';
import type { Location, TextEdit } from 'vscode-languageserver-types';
import { KIND_INFO } from '../../catalog/kinds';
import { newBuildProblems } from '../../diagnostics/fixes/build-faults';
import { valuesByPath } from '../../diagnostics/fixes/values-by-path';
import { isPatch } from '../../model/certainty';
import type { Field } from '../../model/field';
import type { KubeObject } from '../../model/objects';
import { addTo } from '../../text/lists';
import { quoted } from '../../text/wording';
import { referencesOf, targetsOf } from '../../workspace/references';
import type { Workspace } from '../../workspace/workspace';
import type { LeftMention } from './leftovers';

export interface Renaming {
  readonly kind: string;
  readonly from: string;
  readonly to: string;
  /** By URI. */
  readonly edits: ReadonlyMap<string, TextEdit[]>;
}

function withEdits(workspace: Workspace, edits: Renaming['edits']): Workspace {
  const edited = (uri: string, own: TextEdit[]): string =>
    TextDocument.applyEdits(TextDocument.create(uri, 'yaml', 0, workspace.sourceFile(uri)?.text ?? ''), own);
  return workspace.with(Array.from(edits, ([uri, own]) => ({ uri, text: edited(uri, own) })));
}

/** The objects that each build takes from each file, in order. */
function bySource(objects: Iterable<KubeObject>): Map<string, KubeObject[]> {
  const groups = new Map<string, KubeObject[]>();
  for (const object of objects)
    if (!isPatch(object) && object.role !== 'list')
      addTo(groups, `${object.build?.id} ${object.chunk.uri} ${object.kind}`, object);
  return groups;
}

function describe({ kind, name = '', build }: KubeObject): string {
  return `${KIND_INFO.get(kind)?.noun ?? kind} ${quoted(name)}${build ? ` in ${build.label}` : ''}`;
}

class RenameProof {
  readonly broken: LeftMention[] = [];
  private readonly tried: Workspace;
  /** Each object with what the rename makes of it. */
  private readonly successors = new Map<KubeObject, KubeObject>();

  constructor(
    private readonly workspace: Workspace,
    private readonly renaming: Renaming,
  ) {
    this.tried = withEdits(workspace, renaming.edits);
    this.pairObjects();
    for (const [before, after] of this.successors) {
      if (before !== after && !before.owner) this.compareValues(before, after);
      this.compareReferences(before, after);
    }
    for (const { at, message } of newBuildProblems(this.tried, workspace))
      this.report(at.origin && this.tried.locateIn(at.origin.chunk, at), `After the rename: ${message}`);
  }

  private report(location: Location | undefined, reason: string): void {
    if (location) this.broken.push({ location, reason });
  }

  private pairObjects(): void {
    const before = bySource(this.workspace.objects());
    const after = bySource(this.tried.objects());
    for (const source of new Set([...before.keys(), ...after.keys()])) {
      const old = before.get(source) ?? [];
      const fresh = after.get(source) ?? [];
      if (old.length === fresh.length) {
        for (const [index, object] of old.entries()) this.successors.set(object, fresh[index] as KubeObject);
        continue;
      }
      const [object] = old.length > fresh.length ? old : fresh;
      const { kind, root, build } = object as KubeObject;
      const location = (old.length > fresh.length ? this.workspace : this.tried).locate(
        object as KubeObject,
        root.keySpan,
      );
      const count = `${fresh.length} of kind ${kind} from this file, not ${old.length}`;
      this.report(
        location,
        `After the rename, ${build?.label ?? 'the project'} has ${count}: a patch or a value selects it by name.`,
      );
    }
  }

  /** A patch that selects by a pattern may stop matching, or begin to. Each is reported once for an object. */
  private compareValues(before: KubeObject, after: KubeObject): void {
    const { from, to } = this.renaming;
    const old = valuesByPath(before.root);
    const fresh = valuesByPath(after.root);
    const reported = new Set<string | undefined>();
    const isOwn = (field: Field | undefined): boolean =>
      (field?.span.origin?.chunk.uri ?? before.chunk.uri) === before.chunk.uri;
    for (const path of new Set([...old.keys(), ...fresh.keys()])) {
      const was = old.get(path);
      const is = fresh.get(path);
      if (was && is && withoutNames(was.text, from, to) === withoutNames(is.text, from, to)) continue;
      const isLost = was !== undefined && (!is || !isOwn(was.field) || isOwn(is.field));
      const location = isLost
        ? this.workspace.locate(before, was.field.span)
        : is && this.tried.locate(after, is.field.span);
      if (reported.has(location?.uri)) continue;
      reported.add(location?.uri);
      const values = `${is ? quoted(is.text) : 'unset'}, not ${was ? quoted(was.text) : 'unset'}`;
      this.report(
        location,
        `This ${isLost ? 'stops applying' : 'begins to apply'} to ${describe(before)}: its ${path} will be ${values}.`,
      );
    }
  }

  /** A reference must still have the name of the object that it meant. */
  private compareReferences(before: KubeObject, after: KubeObject): void {
    const { kind, from } = this.renaming;
    const references = referencesOf(before).filter((one) => one.kind === kind && one.field.string?.includes(from));
    const namesAfter = new Map(
      references.length > 0 ? referencesOf(after).map(({ field }) => [field.path, field.string]) : [],
    );
    for (const reference of references) {
      const targets = targetsOf(reference, this.workspace.lookupFrom(before));
      const name = namesAfter.get(reference.field.path);
      if (targets.length === 0 || targets.some((target) => (this.successors.get(target) ?? target).name === name))
        continue;
      const reason = `After the rename, ${describe(before)} looks for a ${KIND_INFO.get(kind)?.noun ?? kind} ${quoted(name ?? '')}, and there is none.`;
      this.report(this.workspace.locate(before, reference.field.span), reason);
    }
  }
}

/** Equal for two texts that differ only in which of the names they hold. */
function withoutNames(text: string, one: string, other: string): string {
  const [longer = '', shorter = ''] = [one, other].sort((a, b) => b.length - a.length);
  return text.replaceAll(longer, '\0').replaceAll(shorter, '\0');
}

/** The references that the rename would break, and the patches that it would switch off or on. */
export const brokenByRename = (workspace: Workspace, renaming: Renaming): LeftMention[] =>
  new RenameProof(workspace, renaming).broken;
