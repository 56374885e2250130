// The map's page, and what passes between it and the extension. Nothing of the user's is written into its HTML.
import { Uri, type Webview } from 'vscode';
import type { MapParams, MapResult } from '../../server/src/lsp/map';

export type MapChoice = Pick<MapParams, 'scope' | 'show'>;

export type ToPage =
  | { readonly type: 'map'; readonly map: MapResult; readonly choice: MapChoice }
  | { readonly type: 'failure'; readonly message: string };

export type FromPage =
  | { readonly type: 'ready' }
  | { readonly type: 'choose'; readonly choice: MapChoice }
  | { readonly type: 'reveal'; readonly id: string; readonly keepFocus: boolean };

export function pageHtml(webview: Webview, folder: Uri): string {
  const nonce = crypto.randomUUID();
  const address = (name: string): string => webview.asWebviewUri(Uri.joinPath(folder, name)).toString();
  return `<!DOCTYPE html>
<html lang="en">
<head>
  <meta charset="utf-8">
  <meta http-equiv="Content-Security-Policy" content="default-src 'none'; base-uri 'none'; form-action 'none'; style-src 'nonce-${nonce}'; script-src 'nonce-${nonce}'">
  <meta name="viewport" content="width=device-width, initial-scale=1">
  <link rel="stylesheet" nonce="${nonce}" href="${address('map.css')}">
  <title>Storage Map</title>
</head>
<body>
  <header>
    <label>Map of <select id="scope"><option value="file">this file</option><option value="workspace">the workspace</option></select></label>
    <label>Show <select id="show">
      <option value="auto">what fits</option><option value="troubled">troubled chains</option>
      <option value="cursor">chain at the cursor</option><option value="all">everything</option>
    </select></label>
    <span id="zoom" role="group" aria-label="Zoom">
      <button id="smaller" aria-label="Zoom out" title="Zoom out (-)">−</button>
      <button id="larger" aria-label="Zoom in" title="Zoom in (+)">+</button>
      <button id="fit" title="Fit the width (0)">Fit</button>
    </span>
    <p id="summary" role="status">Drawing…</p>
  </header>
  <main id="canvas"></main>
  <footer>
    <p id="details"></p>
    <p id="keys">Arrow keys move · Enter or a click opens the YAML · Space shows it and stays here · N finds the next trouble</p>
  </footer>
  <script nonce="${nonce}" src="${address('map.js')}"></script>
</body>
</html>`;
}
