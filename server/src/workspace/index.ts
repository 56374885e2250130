export { ContentsAssembler, contentsInParts, readContents, type Contents, type ContentsPart } from './contents';
export { inlayHints } from './inlay-hints';
export { COMMON_KEYS } from './keys';
export { isKustomization, KUSTOMIZATION_NAMES } from './kustomization';
export { findDefinitions, findReferences, locationOf, prepareRename, rename, type Refusal } from './navigation';
export { referenceHelp } from './reference-help';
export { documentSymbols, workspaceSymbols } from './symbols';
