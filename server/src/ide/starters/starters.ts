// Whole manifests to start from.
import { parseAllDocuments } from 'yaml';
import type { Release } from '../../catalog/releases';
import { KINDS, preferredVersion } from '../../catalog/structure';
import type { TextLayout } from '../completion/layout';
import { STARTER_TEXTS } from './texts';

export interface Starter {
  readonly label: string;
  readonly description: string;
  /** A short name to find it by, such as `pvc`. */
  readonly alias: string;
  /** In snippet syntax, with a tab stop on each value to fill in. */
  readonly snippet: string;
  readonly text: string;
}

export function withoutTabStops(snippet: string): string {
  return snippet.replace(/\$\{\d+:([^}]*)\}/g, '$1');
}

/** Only those whose kinds the release serves by default, each in its most stable version. */
export function starterManifests(release: Release): Starter[] {
  return STARTER_TEXTS.flatMap(({ documents, ...names }) => {
    const written = documents.map(([name, body]) => {
      const kind = KINDS.get(name);
      const version = kind && preferredVersion(kind, release);
      return version?.offByDefault === false ? `apiVersion: ${version.apiVersion}\nkind: ${name}${body}\n` : undefined;
    });
    const snippet = written.join('---\n');
    return written.includes(undefined) ? [] : { ...names, snippet, text: withoutTabStops(snippet) };
  });
}

/** A starter's text with a file's indentation and line ends. */
export function restyle(snippet: string, { step, dashStep, lineEnd }: TextLayout): string {
  const options = { indent: step, indentSeq: dashStep > 0, lineWidth: 0 };
  const isUsual = step === 2 && dashStep === 2;
  const indented = isUsual
    ? snippet
    : parseAllDocuments(snippet)
        .map((document) => document.toString(options))
        .join('');
  return indented.replaceAll('\n', lineEnd);
}
