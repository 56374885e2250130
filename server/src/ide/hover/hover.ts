import { MarkupKind, type Hover, type Position } from 'vscode-languageserver-types';
import { allDocs } from '../../catalog/docs';
import type { Release } from '../../catalog/releases';
import { fieldAtOffset, type FieldAtOffset } from '../../model/source-file';
import type { Span } from '../../syntax/nodes';
import { lineEndAt } from '../../text/strings';
import { Chunk } from '../../model/chunk';
import type { FileView } from '../../workspace/view';
import type { HelpOptions } from '../help/provider';
import { describeKey, describeKind, describeQuantity, describeValue, describeVersion } from '../help/describe';
import { GRPC_CODES } from '../../status/grpc';
import { codeSpan } from '../../text/markdown';
import { isDerived } from '../../model/objects';
import { derivedSitesAt, viewFrom, type DerivedSite } from './derived-sites';
import { builtHover } from '../built/hover';
import { blankInvalidLines } from '../cursor/repair';
import { namesNoKind } from '../completion/target';

function siteIn(chunk: Chunk, offset: number): FieldAtOffset | undefined {
  const wordIn = (read: Chunk): FieldAtOffset | undefined => {
    const site = fieldAtOffset(read, offset);
    if (site && spanOf(site)) return site;
    return undefined;
  };
  const reread = (text: string): FieldAtOffset | undefined => wordIn(new Chunk(text, chunk.context));
  const isRepairable = chunk.broken && !(chunk.root?.type === 'map' && chunk.root.flow);
  const site = (isRepairable ? reread(blankInvalidLines(chunk.text)) : undefined) ?? wordIn(chunk);
  // A repeated key further down, as in a template's other branch, hides the pointer's.
  const mayRepeatKeys = chunk.template === 'structure' || chunk.problems[0]?.kind === 'duplicate-key';
  return site ?? (mayRepeatKeys ? reread(chunk.text.slice(0, lineEndAt(chunk.text, offset))) : undefined);
}

/** The word under the pointer. The space inside a collection is no word. */
function spanOf({ field: { entry, node }, on }: FieldAtOffset): Span | undefined {
  if (on === 'key') return entry;
  return node?.type === 'scalar' && node.end > node.start ? (node.alias ?? node) : undefined;
}

function describeHeader({ object, field }: FieldAtOffset, release: Release): string | undefined {
  const { kindSpec, role } = object;
  if (field.name === 'kind' && role === 'list') return allDocs().get('List')?.text;
  if (field.name === 'kind') return kindSpec && describeKind(kindSpec);
  const version = kindSpec?.versions.find(({ apiVersion }) => apiVersion === field.string);
  return kindSpec && version && describeVersion(kindSpec, version, release);
}

function describeOwn(site: FieldAtOffset, release: Release, isCovered: boolean): string | undefined {
  const { object, field, on } = site;
  const place = { ...site, kind: object.kindSpec };
  if (on === 'key')
    return isCovered && field.parent?.shape?.kind !== 'map' ? undefined : describeItsField(site, release);
  if (field.parent === object.root && (field.name === 'kind' || field.name === 'apiVersion')) {
    return isCovered ? undefined : describeHeader(site, release);
  }
  if (field.spec?.id === 'VolumeError.errorCode' && GRPC_CODES[field.integer ?? -1])
    return `**${codeSpan(String(field.integer))}** is the gRPC code ${codeSpan(GRPC_CODES[field.integer ?? -1] ?? '')}.`;
  const isSize = field.shape?.kind === 'quantity' || field.spec?.name === 'restoreSize';
  if (isSize && field.quantity) return describeQuantity(field.quantity);
  const value = field.shape?.kind === 'boolean' ? field.boolean?.toString() : field.string;
  return value === undefined ? undefined : describeValue(place, value, release);
}

/** For a value that nothing more can be said about. */
function describeItsField({ object, field, on }: FieldAtOffset, release: Release): string | undefined {
  const named = typeof field.key === 'number' && field.parent ? field.parent : field;
  return on === 'value' && field.isPlaceholder
    ? undefined
    : describeKey({ object, field: named, on: 'key', kind: object.kindSpec }, release);
}

/** The default that loses data is invisible in the text, so the lines that name a class point it out. */
function describeMissingPolicy({ object, field }: FieldAtOffset): string | undefined {
  const namesClass =
    object.role === 'storage' &&
    object.kind === 'StorageClass' &&
    ['kind', 'metadata.name', 'provisioner'].includes(field.path);
  if (!namesClass || !object.root.get('reclaimPolicy').absent) return undefined;
  if (object.root.get('provisioner').string === 'kubernetes.io/no-provisioner') return undefined;
  return 'This class sets no `reclaimPolicy`, which means **Delete**: deleting a claim, or its namespace, also deletes the disk and its data.';
}

function writtenSiteAt({ sourceFile }: FileView, fileOffset: number): DerivedSite | undefined {
  const chunk = sourceFile.chunkAt(fileOffset);
  const site = chunk && !chunk.isPastLimit ? siteIn(chunk, sourceFile.fromFileOffset(chunk, fileOffset)) : undefined;
  const span = site && spanOf(site);
  return chunk && site && span && site.object.role !== 'foreign' ? { ...site, chunk, span } : undefined;
}

const SECTION_BREAK = '\n\n---\n\n';

function sectionsAbout(site: DerivedSite, file: FileView, { providers, storageOnly }: HelpOptions): string[] {
  const { object } = site;
  const isCovered = storageOnly && !namesNoKind(object) && !isDerived(object);
  const sections = [
    describeOwn(site, file.release, isCovered),
    ...providers.map(({ describe }) => describe?.(site, viewFrom(file, site))),
  ].filter(Boolean);
  if (sections.length === 0 && !isCovered) sections.push(describeItsField(site, file.release));
  // A hover shows only its first few lines without scrolling, so the warning leads.
  return [describeMissingPolicy(site), ...sections].flatMap((section) => section || []);
}

export function hover(file: FileView, position: Position, options: HelpOptions): Hover | undefined {
  const fileOffset = file.sourceFile.lines.offsetAt(position);
  const written = writtenSiteAt(file, fileOffset);
  const isKnown = written && !(written.on === 'value' && written.field.isPlaceholder);
  const site = isKnown ? written : (derivedSitesAt(file, fileOffset)[0] ?? written);
  const built = builtHover(file, fileOffset);
  // What is said of one build's value would pass for that of all.
  const isOfOneBuild = !isKnown && built?.differsByBuild === true;
  const sections = site && !isOfOneBuild ? sectionsAbout(site, file, options) : [];
  if (built?.isAsWritten) sections.push(built.markdown);
  else if (built) sections.unshift(built.markdown);
  if (sections.length === 0) return undefined;
  const range = site ? file.sourceFile.rangeOf(site.chunk, site.span) : built?.range;
  return { contents: { kind: MarkupKind.Markdown, value: sections.join(SECTION_BREAK) }, range };
}
