import { URI } from 'vscode-uri';

/** Editors spell one file differently (`C:` or `c%3A`, `@` or `%40`), so the workspace is keyed by this one spelling. */
export function canonicalUri(uri: string): string {
  return uri.startsWith('file:') ? URI.parse(uri).toString() : uri;
}

/** `path` must be absolute. */
export function uriOfPath(path: string): string {
  return URI.file(path).toString();
}

/** Undefined for a document that is not on a disk. */
export function pathOfUri(uri: string): string | undefined {
  return uri.startsWith('file:') ? URI.parse(uri).fsPath : undefined;
}
