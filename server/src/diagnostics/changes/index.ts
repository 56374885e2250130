export { routeLines, routeMarkdown, type Route } from '../../rules/routes/route';
export { escapeMarkdown } from '../../text/markdown';
export { filesBaseline, gapsInEarlierFiles, revisionBaseline, type Baseline, type EarlierFile } from './baseline';
export { compareWith } from './compare';
export type { CompareOptions } from './sides';
