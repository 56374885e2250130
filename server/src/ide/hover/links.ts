import type { Location } from 'vscode-languageserver-types';
import { URI } from 'vscode-uri';
import { escapeMarkdown } from '../../text/markdown';

/** Such as `prod/size.yaml:9`. */
export const shortPlaceOf = ({ uri, range }: Location): string =>
  `${URI.parse(uri).path.split('/').slice(-2).join('/')}:${range.start.line + 1}`;

/** In Markdown. Only a file can be linked to, since another scheme might be a command. */
export function linkToLine(location: Location): string {
  const { uri, range } = location;
  const label = escapeMarkdown(shortPlaceOf(location));
  if (!uri.startsWith('file:')) return label;
  return `[${label}](<${uri.replace(/[<>\s]/g, encodeURIComponent)}#L${range.start.line + 1}>)`;
}
