// Converts manifests to Pulumi programs.
import type { Range } from 'vscode-languageserver-types';
import type { FileView } from '../workspace/view';
import type { PulumiConversion, PulumiInput, PulumiMessage, PulumiOptions } from './options';

export * from './options';

/** The printers and the SDK's names are loaded on first use, so that starting the server does not pay for them. */
export async function convertToPulumi(input: PulumiInput, options: PulumiOptions): Promise<PulumiConversion> {
  const { convert } = await import('./convert');
  const otherKinds = options.all ? (await import('../../../schemas/sdk-kinds.json')).default : undefined;
  return convert(input, options, otherKinds);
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
