// Converts manifests to Pulumi programs.
import type { Range } from 'vscode-languageserver-types';
import type { FileView } from '../workspace/view';
import type { PulumiConversion, PulumiMessage, PulumiOptions, PulumiSource } from './options';

export * from './options';

/** The printers and the SDK's names are loaded on first use, so that starting the server does not pay for them. */
export async function convertToPulumi(sources: readonly PulumiSource[], options: PulumiOptions): Promise<PulumiConversion> {
  const { convert } = await import('./convert');
  return convert(sources, options);
}

/** Whether a kustomization in the workspace lists the file as a patch. */
export function isPatchFile({ manifest }: FileView): boolean {
  return manifest.units[0]?.surroundings.patch === true;
}

/** The first key of each object that can be converted alone. */
export function convertibleRanges({ manifest }: FileView): Range[] {
  return manifest.objects.flatMap(({ role, unit, root: { node } }) => {
    if (role !== 'storage' || unit.broken || unit.template || !node || node.alias) return [];
    return [manifest.rangeOf(unit, { start: node.start, end: node.start + 1 })];
  });
}

/** Such as `claim.yaml:7:3: error: …`. */
export function formatPulumiMessage({ severity, message, place }: PulumiMessage): string {
  const where = place && `${place.source}:${place.range.start.line + 1}:${place.range.start.character + 1}: `;
  return `${where ?? ''}${severity}: ${message}`;
}
