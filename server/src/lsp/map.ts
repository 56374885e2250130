import type { Session } from './session';

export function registerMap(_session: Session): void {}
