import { parseRelease, RELEASE_SPAN, type Release } from '../service';

const EDITOR_HELP = ['auto', 'full', 'storage-only'] as const;

/** The editor's `kubestow.*` settings. */
export interface Settings {
  /** Undefined leaves the choice to the project's configuration. */
  readonly release: Release | undefined;
  readonly editorHelp: (typeof EDITOR_HELP)[number];
  readonly inlayHints: boolean;
  /** Also report on the files that are not open. */
  readonly checkWorkspace: boolean;
  /** What edits are compared with. `against` wins; an undefined `since` leaves the choice to the kind of client. */
  readonly changes: { readonly since: string | undefined; readonly against: string };
  /** Empty leaves the choice to the environment. */
  readonly helmPath: string;
  readonly status: { readonly codeLens: boolean };
  readonly pulumi: { readonly codeLens: boolean };
}

const section = (value: unknown): Record<string, unknown> =>
  typeof value === 'object' && value !== null ? { ...value } : {};

const textOf = (value: unknown): string | undefined => (typeof value === 'string' ? value.trim() : undefined);

/** The settings in what a client sent, with or without the `kubestow` key around them. */
export function ownSettings(sent: unknown): Record<string, unknown> {
  return section(section(sent).kubestow ?? sent);
}

/** What is missing or wrong takes its default. */
export function readSettings(own: Record<string, unknown>, complain: (message: string) => void): Settings {
  const { kubernetesVersion, editorHelp, inlayHints, status, pulumi } = own;
  const version = String(kubernetesVersion ?? '') || 'auto';
  const release = parseRelease(version);
  if (!release && version !== 'auto') {
    complain(
      `The setting kubestow.kubernetesVersion is ${JSON.stringify(kubernetesVersion)}. It takes "auto" or a string from ${RELEASE_SPAN}.`,
    );
  }
  return {
    release,
    editorHelp: EDITOR_HELP.find((choice) => choice === editorHelp) ?? 'auto',
    inlayHints: inlayHints !== false,
    checkWorkspace: own.checkWorkspace !== false,
    changes: { since: textOf(section(own.changes).since), against: textOf(section(own.changes).against) ?? '' },
    helmPath: textOf(section(own.helm).path) ?? '',
    status: { codeLens: section(status).codeLens !== false },
    pulumi: { codeLens: section(pulumi).codeLens !== false },
  };
}
