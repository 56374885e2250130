import type { Host } from './host';

export function registerMap(_host: Host): void {}
