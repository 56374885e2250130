import { MarkupKind, type Hover, type Position } from 'vscode-languageserver-types';
import { allDocs } from '../catalog/docs';
import type { Release } from '../catalog/releases';
import { siteAt, type Site } from '../manifest/manifest';
import type { Span } from '../manifest/nodes';
import { lineEndAt } from '../manifest/text';
import { Unit } from '../manifest/unit';
import type { FileView } from '../workspace/view';
import type { HelpOptions } from './contribution';
import { describeKey, describeKind, describeQuantity, describeValue, describeVersion } from './describe';
import { mend } from './mend';
import { namesNoKind } from './place';

function siteIn(unit: Unit, offset: number): Site | undefined {
  const wordIn = (read: Unit): Site | undefined => {
    const site = siteAt(read, offset);
    return site && spanOf(site) && site;
  };
  const reread = (text: string): Site | undefined => wordIn(new Unit(text, unit.surroundings));
  const isMendable = unit.broken && !(unit.root?.type === 'map' && unit.root.flow);
  const site = (isMendable ? reread(mend(unit.text)) : undefined) ?? wordIn(unit);
  // A repeated key further down, as in a template's other branch, hides the pointer's.
  const mayRepeatKeys = unit.template === 'structure' || unit.problems[0]?.kind === 'duplicate-key';
  return site ?? (mayRepeatKeys ? reread(unit.text.slice(0, lineEndAt(unit.text, offset))) : undefined);
}

/** The word under the pointer. The space inside a collection is no word. */
function spanOf({ field: { entry, node }, on }: Site): Span | undefined {
  if (on === 'key') return entry;
  return node?.type === 'scalar' && node.end > node.start ? (node.alias ?? node) : undefined;
}

function describeHeader({ object, field }: Site, release: Release): string | undefined {
  const { kindSpec, role } = object;
  if (field.name === 'kind') return kindSpec ? describeKind(kindSpec) : role === 'list' ? allDocs().get('List')?.text : undefined;
  const version = kindSpec?.versions.find(({ apiVersion }) => apiVersion === field.string);
  return kindSpec && version && describeVersion(kindSpec, version, release);
}

function describeOwn(site: Site, release: Release, isCovered: boolean): string | undefined {
  const { object, field, on } = site;
  const place = { ...site, kind: object.kindSpec };
  if (on === 'key') return isCovered && field.parent?.shape?.kind !== 'map' ? undefined : describeKey(place, release);
  if (field.parent === object.root && (field.name === 'kind' || field.name === 'apiVersion')) {
    return isCovered ? undefined : describeHeader(site, release);
  }
  const isSize = field.shape?.kind === 'quantity' || field.spec?.id === 'VolumeSnapshotContentStatus.restoreSize';
  if (isSize && field.quantity) return describeQuantity(field.quantity);
  const value = field.shape?.kind === 'boolean' ? field.boolean?.toString() : field.string;
  return value === undefined ? undefined : describeValue(place, value, release);
}

/** For a value that nothing more can be said about. */
function describeItsField({ object, field }: Site, release: Release): string | undefined {
  const named = typeof field.key === 'number' && field.parent ? field.parent : field;
  return field.isPlaceholder ? undefined : describeKey({ object, field: named, on: 'key', kind: object.kindSpec }, release);
}

/** The default that loses data is invisible in the text, so the lines that name a class point it out. */
function describeMissingPolicy({ object, field }: Site): string | undefined {
  const namesClass = object.role === 'storage' && object.kind === 'StorageClass' && ['kind', 'metadata.name', 'provisioner'].includes(field.path);
  if (!namesClass || !object.root.get('reclaimPolicy').absent) return undefined;
  if (object.root.get('provisioner').string === 'kubernetes.io/no-provisioner') return undefined;
  return 'This class sets no `reclaimPolicy`, which means **Delete**: deleting a claim, or its namespace, also deletes the disk and its data.';
}

export function hover(file: FileView, position: Position, { contributions, storageOnly }: HelpOptions): Hover | undefined {
  const { manifest, release } = file;
  const fileOffset = manifest.lines.offsetAt(position);
  const unit = manifest.unitAt(fileOffset);
  const site = unit && !unit.isPastLimit ? siteIn(unit, unit.fromFileOffset(fileOffset)) : undefined;
  const span = site && spanOf(site);
  if (!unit || !site || !span || site.object.role === 'foreign') return undefined;
  const isCovered = storageOnly && !namesNoKind(site.object);
  const sections = [describeOwn(site, release, isCovered), ...contributions.map(({ describe }) => describe?.(site, file))].filter(Boolean);
  if (sections.length === 0 && !isCovered) sections.push(describeItsField(site, release));
  // A hover shows only its first few lines without scrolling, so the warning leads.
  const value = [describeMissingPolicy(site), ...sections].filter(Boolean).join('\n\n---\n\n');
  return value ? { contents: { kind: MarkupKind.Markdown, value }, range: manifest.rangeOf(unit, span) } : undefined;
}
