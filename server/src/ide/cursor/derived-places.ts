// What is being typed in a chart's values, an operator's resource, a patch or a variable.
// The repaired text is put into a snapshot of its own, to see where the marker comes out.
import { declarationOf } from '../../derive/declarations/declaration';
import { USUAL_KEYS } from '../../derive/declarations/ignored-keys';
import { ROWS } from '../../derive/declarations/rows';
import { withText } from '../../diagnostics/file-view';
import type { Field } from '../../model/field';
import type { KubeObject } from '../../model/objects';
import { EDITING_WORDS } from '../../model/storage-words';
import type { FileView } from '../../workspace/view';
import { MARKER, type CompletionPlace } from '../completion/target';
import type { CursorChunk } from './chunk';
import { derivedSitesAt } from '../hover/derived-sites';

/** A quick test of whether an object may be built or declared from this text. It errs towards yes. */
export const mayDerive = ({ uri, workspace }: FileView, { text, isEmbedded }: CursorChunk): boolean =>
  isEmbedded === true ||
  workspace.buildsOf(uri).some(({ releases }) => releases.some(({ state }) => state === 'rendered')) ||
  (EDITING_WORDS.test(text) &&
    (/^apiVersion: *["']?[\w-]+\.(?![\w.]*k8s\.io)/m.test(text) ||
      /values|kustomization/i.test(uri.slice(uri.lastIndexOf('/'))) ||
      workspace.objectsFrom(uri).some(({ declaredBy, chunk }) => declaredBy !== undefined || chunk.uri !== uri)));

/** `repaired` stands for the text of `piece`, which starts at `start` in the file. */
export interface Trial {
  readonly file: FileView;
  readonly piece: CursorChunk;
  readonly start: number;
}

function viewWithRepair({ file, piece, start }: Trial, repaired: string): FileView {
  const { text } = file.sourceFile;
  const lineEnd = repaired.endsWith('\n') ? '' : '\n';
  return withText(file, text.slice(0, start) + repaired + lineEnd + text.slice(start + piece.text.length));
}

function placesIn(view: FileView, offset: number): CompletionPlace[] {
  const sites = derivedSitesAt(view, offset).filter(
    ({ on, field }) => (on === 'key' ? field.name : field.string) === MARKER,
  );
  return sites.slice(0, 1).map(({ object, field, on }) => ({ object, field, on, kind: object.kindSpec, view }));
}

export function derivedPlaces(trial: Trial, repaired: string, offset: number): CompletionPlace[] {
  const places = placesIn(viewWithRepair(trial, repaired), trial.start + offset);
  if (places.length > 0) return places;
  // Values that are recognised by their shape lose it with the marker in them, so the text as it stands decides.
  const { file, piece, start } = trial;
  const [site] = derivedSitesAt(file, start + piece.offset).filter(({ on }) => on === 'value');
  const isInPlace = repaired.startsWith(piece.text.slice(0, offset - 1)) && !repaired.includes(`${MARKER}:`);
  return site && isInPlace ? [{ ...site, kind: site.object.kindSpec, view: file }] : [];
}

const keysOf = (
  parts: readonly (
    'size' | 'storageClass' | 'accessModes' | 'accessMode' | 'volumeMode' | 'volumeName' | 'existingClaim'
  )[],
): string[] => [
  ...new Set(
    [
      ...parts,
      ...ROWS.flatMap(({ claims = [] }) => claims.flatMap((claim) => parts.flatMap((part) => claim[part] ?? []))),
    ].filter((key) => /^\w+$/.test(key)),
  ),
];

const SPEC_KEYS = [
  ...new Set([
    ...USUAL_KEYS,
    ...keysOf(['size', 'storageClass', 'accessModes', 'accessMode', 'volumeMode', 'volumeName']),
  ]),
];
const CLAIM_NAME_KEYS = keysOf(['existingClaim']);

/** Helm has shown which keys a rendered chart reads, and the table says it for others. */
const hasKnownKeys = (object: KubeObject, { workspace }: FileView): boolean =>
  declarationOf(object)?.hasKnownKeys ??
  workspace.buildOf(object.build)?.releases.some(({ state }) => state === 'rendered') === true;

/** The keys that a known chart or operator reads in place of the marker key `field`, found by writing all the usual ones. */
export function declaredKeyPlaces(trial: Trial, repaired: string, field: Field, separator: string): CompletionPlace[] {
  const at = field.entry?.start ?? 0;
  const after = repaired.slice(repaired.indexOf(':', at) + 1);
  const readAmong = (usual: readonly string[]): CompletionPlace[] => {
    const keys = usual.filter((key) => field.parent?.get(key).node === undefined);
    const entries = keys.map((key) => `${JSON.stringify(key)}: ${MARKER}`);
    const view = viewWithRepair(trial, repaired.slice(0, at) + entries.join(separator) + after);
    return keys.flatMap((writtenKey, index) => {
      const end = trial.start + at + entries.slice(0, index + 1).join(separator).length;
      const known = placesIn(view, end - 1).filter(({ object }) => object && hasKnownKeys(object, view));
      return known.map((place) => ({ ...place, writtenKey }));
    });
  };
  // A claim that exists already makes the other keys pointless, so it is tried apart.
  const places = readAmong(SPEC_KEYS);
  return places.length > 0 ? [...places, ...readAmong(CLAIM_NAME_KEYS)] : [];
}
