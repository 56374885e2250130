import { join } from 'node:path';
import { uriOfPath } from './disk';

// The build writes in the version from package.json. Tests run these sources where they lie.
declare const KUBESTOW_VERSION: string | undefined;

export const VERSION: string = typeof KUBESTOW_VERSION === 'string' ? KUBESTOW_VERSION : 'unbuilt';

const ROOT = join(__dirname, VERSION === 'unbuilt' ? '../../..' : '..');
const RULES_PAGE = uriOfPath(join(ROOT, 'docs', 'rules.md'));

/** A rule's entry in the page that is installed with Kubestow, so the link works offline. */
export function ruleLink(code: string): string {
  return `${RULES_PAGE}#${code}`;
}
