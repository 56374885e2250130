// Tells the server what Red Hat's YAML extension does for each document, so that nothing shows twice.
import { extensions, languages, workspace, type TextDocument } from 'vscode';
import { State } from 'vscode-languageclient';
import type { RedHatState } from '../../../server/src/protocol';
import type { Host } from '../host';

const RED_HAT = 'redhat.vscode-yaml';
const KUBERNETES_TOOLS = 'ms-kubernetes-tools.vscode-kubernetes-tools';

function hasSchema(document: TextDocument): boolean {
  const settings = workspace.getConfiguration('yaml', document);
  const matches = (globs: string | string[] = []): boolean =>
    [globs].flat().some((glob) => languages.match({ pattern: `**/${glob.replace(/^\.?\//, '')}` }, document) > 0);
  if (matches(settings.get('disableSchemaDetection'))) return false;
  const schemas = Object.entries(settings.get<Record<string, string | string[]>>('schemas') ?? {});
  return (
    extensions.getExtension(KUBERNETES_TOOLS) !== undefined ||
    schemas.some(([schema, globs]) => /kubernetes|k8s/i.test(schema) && matches(globs))
  );
}

export function registerRedHat(host: Host): void {
  const { client } = host;
  let lastSent = new WeakMap<TextDocument, string>();

  const report = (): void => {
    if (!client.isRunning() || !extensions.getExtension(RED_HAT)) return;
    for (const document of workspace.textDocuments.filter(({ languageId }) => languageId === 'yaml')) {
      const diagnostics = languages
        .getDiagnostics(document.uri)
        .flatMap(({ source = '', range, message }) =>
          /^YAML$|^yaml-schema/.test(source)
            ? { source, message, range: client.code2ProtocolConverter.asRange(range) }
            : [],
        );
      const state: RedHatState = { uri: host.uriOf(document), hasSchema: hasSchema(document), diagnostics };
      if (lastSent.get(document) === JSON.stringify(state)) continue;
      lastSent.set(document, JSON.stringify(state));
      host.notify('kubestow/redHat', state);
    }
  };

  host.context.subscriptions.push(
    languages.onDidChangeDiagnostics(report),
    workspace.onDidChangeConfiguration(report),
    client.onDidChangeState(({ newState }) => {
      if (newState === State.Stopped) lastSent = new WeakMap();
    }),
  );
}
