import { pathOfUri as pathOf } from '../node/disk';

export { canonicalUri } from '../service';
export { uriOfPath } from '../node/disk';

export const pathOfUri = (uri: string): string | undefined => (uri.startsWith('file:') ? pathOf(uri) : undefined);
