import type { Session } from './session';

export function registerPulumi(_session: Session): void {}
