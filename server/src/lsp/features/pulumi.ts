import { LSPErrorCodes, ResponseError, type CodeLens } from 'vscode-languageserver';
import { stepsTo } from '../../project/ignore-files';
import { readText } from '../../project/read-text';
import { walk } from '../../project/walk';
import {
  canonicalUri,
  convertibleRanges,
  convertToPulumi,
  folderOf,
  foldersAbove,
  formatPulumiMessage,
  isProjectUri,
  planPreview,
  mapInSteps,
  PULUMI_LANGUAGES,
  viewOf,
  type ConvertInput,
  type ConvertParams,
  type ConvertResult,
  type FileChange,
  type FileView,
  type Work,
} from '../../service';
import { planPage } from '../diagnostics/plan-page';
import { folderUri, type Session } from '../session';

type ChosenFile = ConvertInput & { readonly found: boolean };

const refusal = (message: string): ResponseError => new ResponseError(LSPErrorCodes.RequestFailed, message);

async function filesOf(session: Session, input: ConvertInput): Promise<ChosenFile[]> {
  if (!input.isFolder) return [{ ...input, uri: canonicalUri(input.uri), found: false }];
  const root = folderUri(input.uri);
  const nameOf = (uri: string): string =>
    [...(input.name === '.' ? [] : [input.name]), ...stepsTo(root, uri)].join('/');
  const onUnreadable = (folder: string, cause: string): never => {
    throw refusal(`Cannot read ${folder === root ? input.name : nameOf(folder)}: ${cause}.`);
  };
  return (await walk(session.files, root, { onUnreadable })).map((uri) => ({ uri, name: nameOf(uri), found: true }));
}

/** An open document counts as it stands in the editor. Undefined for binary data in a folder. */
async function textOf(session: Session, { uri, name, found }: ChosenFile): Promise<string | undefined> {
  const read = session.documents.get(uri)?.getText() ?? (await readText(session.files, uri));
  if (typeof read === 'string') return read;
  if (found && read.problem === 'binary') return undefined;
  throw refusal(`Cannot read ${name}: ${read.message}.`);
}

async function convert(session: Session, { inputs, options }: ConvertParams): Promise<ConvertResult> {
  const isValid =
    Array.isArray(inputs) && PULUMI_LANGUAGES.includes(options?.language) && [undefined, 3, 4].includes(options.sdk);
  if (!isValid)
    throw refusal(
      `Conversion needs inputs, a language (${PULUMI_LANGUAGES.join(', ')}) and, if an SDK is named, 3 or 4.`,
    );
  await session.indexed;
  // A file may be chosen along with its folder.
  const chosen = new Map<string, ChosenFile & FileChange>();
  for (const input of inputs) {
    for (const file of await filesOf(session, input)) {
      const text = await textOf(session, file);
      if (text !== undefined) chosen.set(file.uri, { ...file, text });
    }
  }
  const workspace = session.service.snapshot.with(chosen.values());
  const sources = Array.from(chosen.values(), ({ uri, name, selections, found }) => ({
    name,
    selections,
    found,
    file: viewOf(workspace, uri, session.settings.release),
  }));
  const folders = inputs.filter(({ isFolder }) => isFolder).map(({ uri }) => folderUri(uri));
  const conversion = await convertToPulumi({ sources, folders }, { ...options, frontEnd: 'editor' });
  return {
    ...conversion,
    log: conversion.messages.flatMap(formatPulumiMessage),
    fault: conversion.ok ? undefined : conversion.messages[0]?.place,
  };
}

function lenses(file: FileView, { settings, hasCommands }: Session): Work<CodeLens[]> {
  return mapInSteps(hasCommands && settings.pulumi.codeLens ? convertibleRanges(file) : [], (range) => ({
    range,
    command: { title: 'Convert to Pulumi', command: 'kubestow.convertToPulumi', arguments: [{ uri: file.uri, range }] },
  }));
}

async function planOfPreview(session: Session, params: { uri: string; text: string }): Promise<string> {
  await session.indexed;
  const uri = canonicalUri(params.uri);
  const workspace = session.service.snapshot.with([{ uri, text: params.text }]);
  // A preview's paths count from its Pulumi project.
  const projectFolder = isProjectUri(uri)
    ? ([...foldersAbove(uri)].find((folder) => workspace.sourceFile(`${folder}/Pulumi.yaml`)) ?? folderOf(uri))
    : (session.folders[0] ?? '');
  const result = planPreview(viewOf(workspace, uri, session.settings.release), { projectFolder });
  if (!result.ok) throw refusal(`Cannot plan this file. ${result.message}`);
  return planPage(result.plan, [], session.folders);
}

export function registerPulumi(session: Session): void {
  session.onRequest('kubestow/pulumiPlan', 'making the plan', (params) => planOfPreview(session, params));
  session.connection.onRequest('kubestow/convertToPulumi', (params: ConvertParams): Promise<unknown> =>
    session.guard('conversion', convert)(session, params),
  );
  session.codeLensProviders.push((file) => lenses(file, session));
}
