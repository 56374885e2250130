// Converts manifests to Pulumi programs.
import type { Range } from 'vscode-languageserver-types';
import type { FileView } from '../workspace/view';
import type { PulumiConversion, PulumiMessage, PulumiOptions, PulumiSource } from './options';

export * from './options';

/** The printers and the SDK's names are loaded on first use, so that starting the server does not pay for them. */
export async function convertToPulumi(
  sources: readonly PulumiSource[],
  options: PulumiOptions,
): Promise<PulumiConversion> {
  const { convert } = await import('./convert');
  return convert(sources, options);
}

/** Whether a kustomization in the workspace lists the file as a patch. */
export function isPatchFile({ sourceFile }: FileView): boolean {
  return sourceFile.chunks[0]?.context.patch === true;
}

/** The first key of each object that can be converted alone. */
export function convertibleRanges({ sourceFile }: FileView): Range[] {
  return sourceFile.objects.flatMap(({ role, chunk, root: { node } }) => {
    if (role !== 'storage' || chunk.broken || chunk.template || !node || node.alias) return [];
    return [sourceFile.rangeOf(chunk, { start: node.start, end: node.start + 1 })];
  });
}

/** Such as `claim.yaml:7:3: error: …`. */
export function formatPulumiMessage({ severity, message, place }: PulumiMessage): string {
  const where = place && `${place.source}:${place.range.start.line + 1}:${place.range.start.character + 1}: `;
  return `${where ?? ''}${severity}: ${message}`;
}
