// The map's page, and what passes between it and the extension. Nothing of the user's is written into its HTML.
import { Uri, type Webview } from 'vscode';
import type { MapParams, MapResult } from '../../../server/src/protocol';

export type MapChoice = Pick<MapParams, 'scope' | 'show' | 'filter' | 'folder'>;

export type ToPage =
  | {
      readonly type: 'map';
      readonly map: MapResult;
      readonly choice: MapChoice;
      readonly title: string;
      readonly folderName?: string;
    }
  | { readonly type: 'failure'; readonly message: string };

export type FromPage =
  /** Also the page's first word. */
  | { readonly type: 'resize'; readonly width: number }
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
    <label>Map of <select id="scope"><option value="file">this file</option><option value="folder" id="folder" hidden></option><option value="workspace">the workspace</option></select></label>
    <label>Show <select id="show">
      <option value="auto">what fits</option><option value="troubled">troubled chains</option>
      <option value="cursor">chain at the cursor</option><option value="all">everything</option>
    </select></label>
    <input id="filter" type="search" placeholder="Filter by name, class or namespace" aria-label="Filter by name, class or namespace">
    <span id="zoom" role="group" aria-label="Zoom">
      <button id="smaller" aria-label="Zoom out" title="Zoom out (-)">−</button>
      <button id="larger" aria-label="Zoom in" title="Zoom in (+)">+</button>
    </span>
    <p id="summary" role="status">Drawing…</p>
  </header>
  <main id="canvas"></main>
  <footer>
    <p id="keys">Arrows move · Enter or a click opens · Space shows · N next trouble · / filters</p>
  </footer>
  <script nonce="${nonce}" src="${address('map.js')}"></script>
</body>
</html>`;
}
