// One conversion from start to finish: the questions before it, and what is said after.
import { Uri, window, workspace, type OutputChannel } from 'vscode';
import type { ConvertInput, ConvertResult, PulumiLanguage, PulumiOptions } from '../../../server/src/protocol';
import { plainText, type Host } from '../host';

export type Converted = Extract<ConvertResult, { ok: true }> & { readonly language: PulumiLanguage };

type BuildChoices = NonNullable<Extract<ConvertResult, { ok: false }>['buildChoices']>;

export const LABELS: Record<PulumiLanguage, string> = {
  typescript: 'TypeScript',
  python: 'Python',
  go: 'Go',
  kotlin: 'Kotlin',
  java: 'Java',
  csharp: 'C#',
  yaml: 'Pulumi YAML',
};
const LAST_LANGUAGE = 'pulumi.lastLanguage';
const KEEP = { first: 'Keep the First of Each', last: 'Keep the Last of Each' } as const;

/** A button of a notification. */
export interface NotificationButton {
  readonly title: string;
  run(): unknown;
}

export class Converter {
  private channel: OutputChannel | undefined;

  constructor(private readonly host: Host) {}

  /** Undefined if the user cancels, or has been told why it is impossible. */
  async convert(
    inputs: readonly ConvertInput[],
    projectName: string,
    known?: PulumiLanguage,
  ): Promise<Converted | undefined> {
    const settings = workspace.getConfiguration('kubestow.pulumi', inputs[0] && Uri.parse(inputs[0].uri));
    const language = await this.chooseLanguage(known ?? settings.get('language'));
    if (!language) return undefined;
    let options: PulumiOptions = {
      language,
      projectName,
      sdk: Number(settings.get('sdk')) === 3 ? 3 : 4,
      all: settings.get('all') !== false,
      namespace: settings.get<string>('namespace') || undefined,
      patch: settings.get('patch') === true,
      protect: settings.get('protect') !== false,
      import: settings.get('import') === 'always',
      gitops: settings.get('gitops'),
    };
    const request = (chosen: PulumiOptions): Promise<ConvertResult> =>
      this.host.request('kubestow/convertToPulumi', { inputs, options: chosen });
    let result = await request(options);
    // A cluster that was chosen may still build one folder twice.
    while (!result.ok && result.buildChoices) {
      const build = await askWhichBuild(result.buildChoices);
      if (build === undefined) return undefined;
      options = { ...options, builds: [build] };
      result = await request(options);
    }
    if (!result.ok && result.hasClash) {
      const duplicates = await this.askWhichToKeep(result);
      if (!duplicates) return undefined;
      options = { ...options, duplicates };
      result = await request(options);
    }
    if (result.ok && result.importable && settings.get('import') !== 'never') {
      const adopt = await askToImport();
      if (adopt === undefined) return undefined;
      if (adopt) result = await request({ ...options, import: true });
    }
    if (result.ok) return { ...result, language };
    void this.tell(result);
    return undefined;
  }

  /** Shows the gravest message after `lead`, and keeps all of them in a log. */
  async tell(result: ConvertResult, lead = '', own: readonly NotificationButton[] = []): Promise<void> {
    const { ok, messages, log, fault } = result;
    const first = messages.find(({ severity }) => severity !== 'note') ?? messages[0];
    const where = first?.place ? `${first.place.source}, line ${first.place.range.start.line + 1}: ` : '';
    const more = messages.length > 1 ? `(${messages.length - 1} more)` : '';
    const parts = [ok ? lead : 'Cannot convert.', first ? where + first.message : '', more];
    const text = plainText(parts.filter((part) => part !== '').join(' '));
    if (text === '') return;
    const actions = [
      ...own,
      ...(fault ? [{ title: 'Go to Line', run: () => this.reveal(fault) }] : []),
      ...(log.length > 1 ? [{ title: 'Show All', run: () => this.showLog(log) }] : []),
    ];
    const showNotice = first?.severity === 'warning' ? window.showWarningMessage : window.showInformationMessage;
    const chosen = await (ok ? showNotice : window.showErrorMessage)(text, ...actions.map(({ title }) => title));
    await actions.find(({ title }) => title === chosen)?.run();
  }

  private reveal({ uri, range }: NonNullable<ConvertResult['fault']>): Thenable<unknown> {
    return window.showTextDocument(Uri.parse(uri), {
      selection: this.host.client.protocol2CodeConverter.asRange(range),
    });
  }

  /** The last message names the files that clash, and the log each object. */
  private async askWhichToKeep({ messages, log }: ConvertResult): Promise<PulumiOptions['duplicates']> {
    this.showLog(log);
    const text = plainText(`Cannot convert. ${messages.at(-1)?.message}`);
    const chosen = await window.showErrorMessage(text, KEEP.first, KEEP.last);
    return (['first', 'last'] as const).find((which) => KEEP[which] === chosen);
  }

  private showLog(lines: readonly string[]): void {
    if (!this.channel)
      this.host.context.subscriptions.push((this.channel = window.createOutputChannel('Kubestow Conversion')));
    this.channel.replace(`${lines.join('\n')}\n`);
    this.channel.show(true);
  }

  private async chooseLanguage(configured: unknown): Promise<PulumiLanguage | undefined> {
    const languages = Object.keys(LABELS) as PulumiLanguage[];
    const fixed = languages.find((language) => language === configured);
    if (fixed) return fixed;
    const { globalState } = this.host.context;
    const last = globalState.get(LAST_LANGUAGE);
    const items = languages
      .sort((a, b) => Number(b === last) - Number(a === last))
      .map((language) => ({
        language,
        label: LABELS[language],
        description: language === last ? 'last used' : undefined,
      }));
    const picked = await window.showQuickPick(items, {
      title: 'Convert to Pulumi',
      placeHolder: 'The language of the program',
    });
    if (picked) await globalState.update(LAST_LANGUAGE, picked.language);
    return picked?.language;
  }
}

async function askWhichBuild(choices: BuildChoices): Promise<string | undefined> {
  const items = choices.map(({ name, label }) => ({ label: name, description: label }));
  const placeHolder = 'Several builds deploy these files. Which one do you want to convert?';
  return (await window.showQuickPick(items, { title: 'Convert to Pulumi', placeHolder, matchOnDescription: true }))
    ?.label;
}

async function askToImport(): Promise<boolean | undefined> {
  const items = [
    {
      adopt: true,
      label: 'Import the existing objects',
      detail: 'Pulumi adopts them where they are. Creating an object that exists fails.',
    },
    { adopt: false, label: 'Create new objects', detail: 'For a cluster that does not have them yet.' },
  ];
  return (
    await window.showQuickPick(items, {
      title: 'Convert to Pulumi',
      placeHolder: 'These objects look exported from a cluster, or deployed to one',
    })
  )?.adopt;
}
