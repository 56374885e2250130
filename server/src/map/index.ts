export { collect as collectMap, type MapSource } from './collect';
export { draw as drawMap, type SvgElement } from './drawing';
export type { GraphNode } from './graph';
export { layOut as layOutMap } from './layout';
export { toMermaid } from './mermaid';
export { select as selectChains, type Show } from './select';
export { toSvg } from './svg';
export { locateOverride } from '../workspace/whereabouts';
