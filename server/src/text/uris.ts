// URIs as the front ends spell them: canonical, so that equal files have equal strings.
import { URI, Utils } from 'vscode-uri';

export const folderOf = (uri: string): string => uri.slice(0, Math.max(0, uri.lastIndexOf('/')));

/** Still percent-encoded. */
export const fileNameOf = (uri: string): string => uri.slice(uri.lastIndexOf('/') + 1);

/** `relative` is a path as a user writes it. */
export const resolveUri = (folder: string, relative: string): string =>
  Utils.resolvePath(URI.parse(folder), relative).toString();

/** Copies, previews and unsaved documents belong to no project. */
export const isProjectUri = (uri: string): boolean => /^(?:file|vscode-vfs|vscode-remote|vscode-test-web):/.test(uri);

/** Editors spell one file differently (`C:` or `c%3A`, `@` or `%40`), so the workspace is keyed by this one spelling. */
export const canonicalUri = (uri: string): string => (isProjectUri(uri) ? URI.parse(uri).toString() : uri);

/** `name` is one step, as a folder lists it. */
export const childOf = (folder: string, name: string): string =>
  /^[\w.-]+$/.test(name) ? `${folder}/${name}` : Utils.joinPath(URI.parse(`${folder}/`), name).toString();

export const isInside = (folder: string, uri: string): boolean => uri === folder || uri.startsWith(`${folder}/`);

/** The last of the workspace's folders that holds `uri`. */
export const rootHolding = (roots: readonly string[], uri: string): string | undefined =>
  roots.findLast((root) => isInside(root, uri));

/** Each folder that holds `uri`, the nearest first, with no slash at the end. */
export function* foldersAbove(uri: string): Generator<string> {
  const top = /^[^/]*(?:\/\/[^/]*)?/.exec(uri)?.[0] ?? '';
  for (let folder = uri; folder.length > top.length;) yield (folder = folderOf(folder));
}

/** An address may hold a user and a password, as in `https://ci:token@example.com`. */
export const withoutCredentials = (address: string): string => address.replace(/\/\/[^/]*@/, '//');
