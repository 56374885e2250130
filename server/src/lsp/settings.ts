/** The editor's `kubestow.*` settings. */
export interface Settings {
  readonly kubernetesVersion: string;
  readonly editorHelp: string;
  readonly inlayHints: boolean;
  readonly status: { readonly codeLens: boolean };
  readonly pulumi: { readonly codeLens: boolean };
}

const section = (value: unknown): Record<string, unknown> => (typeof value === 'object' && value !== null ? { ...value } : {});

/** Reads whatever a client sends, with or without the `kubestow` key around it. What is missing takes its default. */
export function readSettings(sent: unknown): Settings {
  const { kubernetesVersion, editorHelp, inlayHints, status, pulumi } = section(section(sent).kubestow ?? sent);
  return {
    kubernetesVersion: String(kubernetesVersion ?? '') || 'auto',
    editorHelp: String(editorHelp ?? 'auto'),
    inlayHints: inlayHints !== false,
    status: { codeLens: section(status).codeLens !== false },
    pulumi: { codeLens: section(pulumi).codeLens !== false },
  };
}
