import type { Session } from './session';

export function registerNavigation(_session: Session): void {}
