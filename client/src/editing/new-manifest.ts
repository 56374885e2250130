import { SnippetString, window, workspace } from 'vscode';
import type { Host } from '../host';

export function registerNewManifest(host: Host): void {
  host.command('newManifest', async () => {
    const beside = window.activeTextEditor?.document;
    const starters = await host.request('kubestow/starters', { uri: beside && host.uriOf(beside) });
    const items = starters.map(({ label, description, alias, snippet }) => ({
      label,
      snippet,
      description: alias,
      detail: description,
    }));
    const picked = await window.showQuickPick(items, {
      title: 'New Storage Manifest',
      matchOnDescription: true,
      matchOnDetail: true,
    });
    if (!picked) return;
    const editor = await window.showTextDocument(await workspace.openTextDocument({ language: 'yaml' }));
    await editor.insertSnippet(new SnippetString(picked.snippet));
  });
}
