export { complete, type CompletionOptions } from './complete';
export type { HelpOptions } from './contribution';
export { hover } from './hover';
export { starterManifests, type Starter } from './starters';
