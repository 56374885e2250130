import type { Host } from './host';

export function registerStatusReport(_host: Host): void {}
