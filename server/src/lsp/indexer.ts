import type { Session } from './session';

export function registerIndexer(_session: Session): void {}
