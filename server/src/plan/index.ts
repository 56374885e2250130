export { planOf } from './from-review';
export { planJson } from './json';
export { planMarkdown } from './markdown';
export { isStopped, type Plan } from './plan';
export { planText } from './text';
