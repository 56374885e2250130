/**
 * A read-only copy gets no findings and no lenses, since the file that it comes from has them.
 * Copies are the left side of a diff, the text of a deleted file, and Show Built Storage.
 */
export const isCopy = (uri: string): boolean => /^(?:git|gitlens|pr|review|kubestow-deleted|kubestow-built):/.test(uri);
