// The Markdown on a kind, a key or a value, for hover and for completion's side panel.
import { allDocs, type Doc, type ValueDoc } from '../../catalog/docs';
import {
  existsIn,
  NEWEST_RELEASE,
  OLDEST_RELEASE,
  releaseName,
  type Lifetime,
  type Release,
} from '../../catalog/releases';
import type { KindSpec, VersionSpec } from '../../catalog/structure';
import type { Quantity } from '../../catalog/quantity';
import { availabilityOf, docOf, inheritedFacts, isRequired, isValueRuledOut, typeName } from './facts';
import { describeDefault, describeUpdate } from './describe-updates';
import { codeSpan } from '../../text/markdown';
import type { CompletionPlace } from '../completion/target';

type Part = string | false | undefined;

const paragraphs = (...parts: Part[]): string => parts.filter(Boolean).join('\n\n');
const lines = (...parts: Part[]): string => parts.filter(Boolean).join('  \n');
const fact = (label: string, text: Part): Part => text && `**${label}:** ${text}`;
const reference = (link: string | undefined): Part => link && `[Reference](${link})`;
const title = (name: string, ...notes: Part[]): string =>
  [`**${codeSpan(name)}**`, ...notes].filter(Boolean).join(' · ');

function spanOf({ since, until }: Lifetime): string {
  const first = releaseName(since);
  const last = releaseName(until);
  if (until === Infinity)
    return since <= OLDEST_RELEASE ? `all from ${first} to ${releaseName(NEWEST_RELEASE)}` : `${first} and later`;
  return since <= OLDEST_RELEASE ? `up to ${last}` : `${first} to ${last}`;
}

function absence(lifetime: Lifetime, release: Release, replacedBy?: string): Part {
  if (existsIn(lifetime, release)) return undefined;
  const successor = replacedBy && release > lifetime.until ? ` ${codeSpan(replacedBy)} took its place.` : '';
  return `**Not in Kubernetes ${releaseName(release)}, the targeted release.**${successor}`;
}

function releasesOf(place: CompletionPlace): string {
  if (place.kind?.custom) return 'any that has the snapshot CRDs installed';
  const availability = availabilityOf(place);
  const { since, keptSince, gate } = availability;
  if (!gate || keptSince <= since) return spanOf(availability);
  const before = keptSince === Infinity ? '' : ` before ${releaseName(keptSince)}`;
  return `${spanOf(availability)}; silently dropped${before} unless the feature gate ${codeSpan(gate)} is on`;
}

export const appliesTo = ({ kinds }: ValueDoc, kind: KindSpec | undefined): boolean =>
  !kinds || kinds.includes(kind?.name ?? '');

/** The well-known values that a place takes in a release, in the order of their docs. */
export function valuesAt({ field, kind }: CompletionPlace, release: Release): string[] {
  const listed = field.spec?.values;
  const documented = [...(valueDocs(field) ?? [])].filter(([, doc]) => appliesTo(doc, kind)).map(([value]) => value);
  const exists = (value: string): boolean =>
    !listed || listed.some((spec) => spec.value === value && existsIn(spec, release));
  return documented.filter((value) => exists(value) && !isValueRuledOut(field, value));
}

function valueDocs(field: CompletionPlace['field']): Doc['values'] | undefined {
  const own = docOf(field)?.values;
  return !own?.size && field.parent?.shape?.kind === 'map' ? docOf(field.parent)?.values : own;
}

export function describeKey(place: CompletionPlace, release: Release): string | undefined {
  const { field } = place;
  const doc = docOf(field);
  if (!doc || !field.shape) return undefined;
  const { setBy, link } = inheritedFacts(place);
  const isMapKey = field.parent?.shape?.kind === 'map';
  const values = field.spec?.values ? valuesAt(place, release) : [];
  return paragraphs(
    title(
      field.name,
      typeName(field.shape),
      !isMapKey && (isRequired(place) ? 'required' : 'optional'),
      reference(link),
    ),
    absence(availabilityOf(place), release, field.spec?.replacedBy),
    doc.text,
    lines(
      fact('Deprecated', doc.deprecated),
      fact('Values', values.map(codeSpan).join(', ')),
      fact('Default', describeDefault(place)),
      fact('Set by', setBy),
      fact('Can change', describeUpdate(place, release)),
      fact('Releases', releasesOf(place)),
    ),
  );
}

export function describeValue(place: CompletionPlace, value: string, release: Release): string | undefined {
  const { field } = place;
  const doc = valueDocs(field)?.get(value);
  if (!doc) return undefined;
  const spec = field.spec?.values?.find((known) => known.value === value);
  const isLimited = spec !== undefined && (spec.since > OLDEST_RELEASE || spec.until < Infinity);
  const lifetime = isLimited && { since: Math.max(spec.since, availabilityOf(place).since), until: spec.until };
  return paragraphs(
    title(value, reference(inheritedFacts(place).link)),
    lifetime && absence(lifetime, release, spec.replacedBy),
    doc.text,
    lifetime && fact('Releases', spanOf(lifetime)),
  );
}

function servedIn(version: VersionSpec): string {
  return spanOf(version) + (version.offByDefault ? ', only where the cluster has switched it on' : '');
}

export function describeKind(kind: KindSpec): string {
  const doc = allDocs().get(kind.name);
  return paragraphs(
    title(
      kind.name,
      kind.namespaced ? 'namespaced' : 'cluster-wide',
      kind.custom && 'custom resource',
      reference(doc?.link),
    ),
    doc?.text,
    lines(
      fact('Created by', doc?.setBy),
      ...kind.versions.map((version) => fact(codeSpan(version.apiVersion), servedIn(version))),
    ),
  );
}

export function describeVersion(kind: KindSpec, version: VersionSpec, release: Release): string {
  const successor = kind.versions.find((other) => existsIn(other, release));
  return paragraphs(
    title(version.apiVersion, kind.name),
    absence(version, release, successor?.apiVersion),
    fact('Releases', servedIn(version)),
  );
}

export const bytesOf = (quantity: Quantity): string => `${quantity.bytes} ${quantity.bytes === '1' ? 'byte' : 'bytes'}`;

const BINARY_UNITS = ['KiB', 'MiB', 'GiB', 'TiB', 'PiB', 'EiB'];
const DECIMAL_UNITS = ['kB', 'MB', 'GB', 'TB', 'PB', 'EB'];

/** In the largest unit that it fills, to two decimals. */
function inUnits({ nanos }: Quantity, base: bigint, units: readonly string[]): Part {
  const sizeOf = (index: number): bigint => base ** BigInt(index + 1) * 10n ** 9n;
  const index = units.findLastIndex((_, at) => nanos >= sizeOf(at));
  if (index < 0 || nanos >= sizeOf(units.length)) return undefined;
  const size = sizeOf(index);
  const hundredths = (nanos * 100n + size / 2n) / size;
  return `${(nanos * 100n) % size === 0n ? '' : 'about '}${Number(hundredths) / 100} ${units[index] ?? ''}`;
}

export function describeQuantity(quantity: Quantity): string {
  const equivalents = [inUnits(quantity, 1024n, BINARY_UNITS), inUnits(quantity, 1000n, DECIMAL_UNITS)].filter(Boolean);
  return paragraphs(
    `${title(quantity.text)} = ${bytesOf(quantity)}`,
    equivalents.length > 0 && `That is ${equivalents.join(', or ')}.`,
    quantity.suffix === 'm' && 'A lower-case `m` means thousandths. Megabytes are `M`, and mebibytes `Mi`.',
    !quantity.isWhole && 'Kubernetes rounds a fraction up to a whole byte.',
  );
}
