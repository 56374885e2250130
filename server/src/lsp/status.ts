import type { Session } from './session';

export function registerStatus(_session: Session): void {}
