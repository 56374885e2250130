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
