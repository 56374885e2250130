export { readConfiguration, RELEASE_SPAN, type Configuration } from './configuration';
export { leadsOutside, limitExceeded, type Diagnostic } from './diagnoser';
export { configurationOf, viewOf } from './file-view';
export { fixAll, fixFiles } from './fixes/fix-all';
export { RULES, RULES_BY_GROUP } from './registry';
export { suppressionFixes } from './suppression';
export * from './explanations';
export { classListFix } from './fixes/class-list';
export type { PlacedFix } from './fixes/placing';
