export { routeLines, routeMarkdown, type Route } from '../../rules/changes/routes';
export { escapeMarkdown } from '../../text/markdown';
export { filesBaseline, revisionBaseline, type Baseline, type EarlierFile } from './baseline';
export { compareWith } from './compare';
