// The manual, the walkthrough and the examples that its buttons open.
import { commands, Uri, ViewColumn, window } from 'vscode';
import { openExample, type ExampleName } from './examples';
import type { Host } from './host';

interface Example {
  readonly label: string;
  readonly file: ExampleName;
  /** The command that is run on the example once it shows. */
  readonly command?: string;
}

/** The walkthrough in package.json passes these keys. */
const EXAMPLES: Readonly<Record<string, Example>> = {
  mistakes: { label: 'A claim with three mistakes to fix', file: 'mistakes' },
  attachment: { label: 'A VolumeAttachment and its volume', file: 'attachment' },
  status: { label: 'A cluster dump, explained', file: 'stuck-dump', command: 'kubestow.explainStatus' },
  map: { label: 'A cluster dump, drawn as a map', file: 'stuck-dump', command: 'kubestow.showStorageMap' },
  convert: { label: 'A class and a claim, converted to Pulumi', file: 'claim', command: 'kubestow.convertToPulumi' },
};

export function registerFirstSteps(host: Host): void {
  const { extension, extensionUri } = host.context;
  const page = (name: string): Uri => Uri.joinPath(extensionUri, 'docs', `${name}.md`);

  host.command('openManual', () => commands.executeCommand('markdown.showPreview', page('index')));
  host.command('showRule', (code: string) =>
    commands.executeCommand('markdown.showPreviewToSide', page('rules').with({ fragment: code })),
  );
  host.command('getStarted', async () => {
    const open = (): Thenable<unknown> =>
      commands.executeCommand('workbench.action.openWalkthrough', `${extension.id}#start`);
    // VS Code reads the walkthroughs of extensions only once its welcome page has opened, and shows its own until then.
    await open();
    await open();
  });
  host.command('openExample', async (key?: string) => {
    const example =
      EXAMPLES[key ?? ''] ?? (await window.showQuickPick(Object.values(EXAMPLES), { title: 'Open an Example' }));
    if (!example) return;
    // Some commands open their result beside it, so a later column would leave little room.
    await window.showTextDocument(await openExample(extensionUri, example.file), ViewColumn.One);
    if (example.command) await commands.executeCommand(example.command);
  });
}
