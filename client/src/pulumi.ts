import type { Host } from './host';

export function registerPulumi(_host: Host): void {}
