import { commands, Uri, ViewColumn, window, workspace } from 'vscode';
import type { ConvertInput, PulumiLanguage } from '../../../server/src/protocol';
import { type Host, lastSegment } from '../host';
import { showFixedPlan } from '../edits/plan';
import { Converter, LABELS, type NotificationButton } from './conversion';
import { askForInputs, inputsFor, selectionNotice, type Arguments } from './inputs';
import { createProject } from './project';

interface Request {
  readonly inputs: readonly ConvertInput[];
  /** The user has pointed at one object, and so expects no others. */
  readonly isFromLens?: boolean;
  readonly language?: PulumiLanguage;
}

async function showProgram(converter: Converter, { inputs, isFromLens, language: known }: Request): Promise<void> {
  const [first] = inputs;
  const converted =
    first && (await converter.convert(inputs, lastSegment(Uri.parse(first.uri)).replace(/\.\w+$/, ''), known));
  if (!converted) return;
  const { language, program, unselectedCount } = converted;
  const document = await workspace.openTextDocument({ language, content: program.text });
  await window.showTextDocument(document, { viewColumn: ViewColumn.Beside, preview: false });

  const notices: (NotificationButton & { readonly text: string })[] = [];
  if (unselectedCount > 0 && !isFromLens) {
    const whole = inputs.map((input) => ({ ...input, selections: undefined }));
    const run = (): Promise<void> => showProgram(converter, { inputs: whole, language });
    notices.push({ text: selectionNotice(converted), title: 'Convert the Whole File', run });
  }
  if (document.languageId !== language) {
    notices.push({
      text: `The program opens as plain text, since no installed extension provides ${LABELS[language]}.`,
      title: `Find a ${LABELS[language]} Extension`,
      run: () => commands.executeCommand('workbench.extensions.search', language),
    });
  }
  void converter.tell(converted, notices.map(({ text }) => text).join(' '), notices);
}

async function showPlanOfPreview(host: Host): Promise<void> {
  const document = window.activeTextEditor?.document;
  if (!document)
    throw new Error('Open a preview first. Make one with: pulumi preview --json --show-sames > preview.json');
  const markdown = await host.request('kubestow/pulumiPlan', { uri: host.uriOf(document), text: document.getText() });
  await showFixedPlan(`Plan of ${lastSegment(document.uri)}`, markdown);
}

export function registerPulumi(host: Host): void {
  host.command('showPulumiPlan', () => showPlanOfPreview(host));
  const converter = new Converter(host);
  host.command('convertToPulumi', async (...args: Arguments) => {
    const isFromLens = args[0] !== undefined && !(args[0] instanceof Uri);
    await showProgram(converter, { inputs: await inputsFor(host, ...args), isFromLens });
  });
  host.command('convertChoiceToPulumi', async () => showProgram(converter, { inputs: await askForInputs(host) }));
  host.command('createPulumiProject', async (...args: Arguments) =>
    createProject(converter, await inputsFor(host, ...args)),
  );
}
