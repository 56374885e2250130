import { join, relative } from 'node:path';
import { LSPErrorCodes, ResponseError, type CodeLens, type Range } from 'vscode-languageserver';
import { readText } from '../io/files';
import { canonicalUri, pathOfUri, uriOfPath } from '../io/uris';
import { walk } from '../io/walk';
import {
  convertibleRanges,
  convertToPulumi,
  formatPulumiMessage,
  isPatchFile,
  PULUMI_LANGUAGES,
  type FileView,
  type PulumiConversion,
  type PulumiOptions,
  type PulumiSource,
} from '../service';
import type { Session } from './session';

export interface ConvertInput {
  readonly uri: string;
  /** What messages call it. */
  readonly name: string;
  readonly isFolder?: boolean;
  readonly selections?: readonly Range[];
}

/** Of the request `kubestow/convertToPulumi`. */
export interface ConvertParams {
  readonly inputs: readonly ConvertInput[];
  readonly options: PulumiOptions;
}

export type ConvertResult = PulumiConversion & {
  /** Each of the messages as a line of a log. */
  readonly log: readonly string[];
  /** Where the first error is. */
  readonly fault?: { readonly uri: string; readonly range: Range };
};

type Located = PulumiSource & { readonly uri: string };

const refusal = (message: string): ResponseError => new ResponseError(LSPErrorCodes.RequestFailed, message);

/** An open document counts as it stands in the editor. */
function readSource(session: Session, { uri, name, selections }: ConvertInput, found: boolean): Located[] {
  const path = pathOfUri(uri);
  const open = session.documents.get(canonicalUri(uri))?.getText();
  if (open === undefined && path === undefined) throw refusal(`Cannot read ${name}: it is neither open nor on a disk.`);
  const read = open === undefined ? readText(path ?? '') : { text: open };
  if ('text' in read) return [{ uri, name, text: read.text, selections, found, patch: isPatchFile(session.view(uri)) }];
  if (found && read.problem === 'binary') return [];
  throw refusal(`Cannot read ${name}: ${read.message}.`);
}

async function readFolder(session: Session, { uri, name }: ConvertInput): Promise<Located[]> {
  const root = pathOfUri(uri);
  if (root === undefined)
    throw refusal(`Cannot read ${name}: it is not on a disk. Open its manifests and convert them one by one.`);
  const nameOf = (path: string): string => join(name, relative(root, path));
  const refuse = (folder: string, cause: string): never => {
    throw refusal(`Cannot read ${nameOf(folder)}: ${cause}.`);
  };
  const sources: Located[] = [];
  for await (const path of walk(root, refuse))
    sources.push(...readSource(session, { uri: uriOfPath(path), name: nameOf(path) }, true));
  return sources;
}

async function convert(session: Session, { inputs, options }: ConvertParams): Promise<ConvertResult> {
  if (
    !Array.isArray(inputs) ||
    !PULUMI_LANGUAGES.includes(options?.language) ||
    ![undefined, 3, 4].includes(options.sdk)
  ) {
    throw refusal(
      `Conversion needs inputs, a language (${PULUMI_LANGUAGES.join(', ')}) and, if an SDK is named, 3 or 4.`,
    );
  }
  // A file may be chosen along with its folder.
  const byUri = new Map<string, Located>();
  for (const input of inputs as readonly ConvertInput[]) {
    const read = input.isFolder ? await readFolder(session, input) : readSource(session, input, false);
    for (const source of read) byUri.set(canonicalUri(source.uri), source);
  }
  const sources = [...byUri.values()];
  const conversion = await convertToPulumi(sources, options);
  const place = conversion.ok ? undefined : conversion.messages[0]?.place;
  const uri = sources.find(({ name }) => name === place?.source)?.uri;
  return {
    ...conversion,
    log: conversion.messages.map(formatPulumiMessage),
    fault: place && uri ? { uri, range: place.range } : undefined,
  };
}

function lenses(file: FileView): CodeLens[] {
  return convertibleRanges(file).map((range) => ({
    range,
    command: { title: 'Convert to Pulumi', command: 'kubestow.convertToPulumi', arguments: [{ uri: file.uri, range }] },
  }));
}

export function registerPulumi(session: Session): void {
  session.connection.onRequest('kubestow/convertToPulumi', (params: ConvertParams): Promise<unknown> =>
    session.guard('conversion', convert)(session, params),
  );
  session.codeLensProviders.push((file) =>
    session.hasCommands && session.settings.pulumi.codeLens ? lenses(file) : [],
  );
}
