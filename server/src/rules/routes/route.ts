// A route: the safe way to make a change, with the user's own names.
import type { Workspace } from '../../workspace/workspace';

export interface RouteStep {
  readonly text: string;
  /** Lines for a POSIX shell. */
  readonly commands?: readonly string[];
}

export interface Route {
  readonly title: string;
  readonly steps: readonly RouteStep[];
}

/** The files before and after the edit. */
export interface RouteContext {
  readonly earlier: Workspace;
  readonly current: Workspace;
}

/** As plain text: one line for each step, and one for each of its commands. */
export const routeLines = ({ title, steps }: Route): string[] => [
  `${title}:`,
  ...steps.flatMap(({ text, commands = [] }, index) => [
    `${index + 1}. ${text}`,
    ...commands.map((line) => `     ${line}`),
  ]),
];

/** A step may hold a file's name, or a sentence from the project's own configuration. */
const asMarkdownText = (text: string): string => text.replace(/[\\`*_[\]<>&|~]/g, '\\$&').replace(/\s+/g, ' ');

export const routeMarkdown = ({ title, steps }: Route): string =>
  [
    `### ${asMarkdownText(title)}`,
    ...steps.map(({ text, commands }, index) => {
      const marker = `${index + 1}. `;
      const lines = [marker + asMarkdownText(text), ...(commands ? ['```sh', ...commands, '```'] : [])];
      return lines.join(`\n${' '.repeat(marker.length)}`);
    }),
  ].join('\n\n');
