// Converts manifests to Pulumi programs.
import type { Range } from 'vscode-languageserver-types';
import type { KubeObject } from '../model/objects';
import { cached } from '../text/cached';
import type { FileView } from '../workspace/view';
import type { PulumiConversion, PulumiInput, PulumiMessage, PulumiOptions } from './options';

export * from './options';
export { holdsPreview, planPreview } from './preview/plan';

/** The printers and the SDK's names are loaded on first use, so that starting the server does not pay for them. */
export async function convertToPulumi(input: PulumiInput, options: PulumiOptions): Promise<PulumiConversion> {
  const { convert } = await import('./convert');
  const otherKinds = options.all ? (await import('../../../schemas/sdk-kinds.json')).default : undefined;
  return convert(input, options, otherKinds);
}

const startOfConvertible = cached(({ role, chunk, root: { node } }: KubeObject) =>
  role !== 'storage' || chunk.broken || chunk.template || !node || node.alias
    ? undefined
    : { start: node.start, end: node.start + 1 },
);

/** The first key of each object that can be converted alone. */
export function* convertibleRanges({ sourceFile }: FileView): Iterable<Range> {
  for (const object of sourceFile.objects) {
    const span = startOfConvertible(object);
    if (span) yield sourceFile.rangeOf(object.chunk, span);
  }
}

/** A line such as `claim.yaml:7:3: error: …`, and one for each of its commands. */
export function formatPulumiMessage({ severity, message, place, commands = [] }: PulumiMessage): string[] {
  const where = place && `${place.source}:${place.range.start.line + 1}:${place.range.start.character + 1}: `;
  return [`${where ?? ''}${severity}: ${message}`, ...commands.map((command) => `  ${command}`)];
}
