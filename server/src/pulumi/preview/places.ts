// Where a resource is declared: in the program if the preview says so, and else in the preview itself.
import type { Chunk } from '../../model/chunk';
import type { Field } from '../../model/field';
import type { SourceFile } from '../../model/source-file';
import type { PlanPlace } from '../../plan/plan';
import type { ResourceState, PreviewStep } from './steps';

/** Such as `project:///index.ts#4,1`. */
const POSITION = /^project:\/\/\/(?<path>[^#]+)#(?<line>\d+)/;
const NOT_THE_PROGRAM = /(?:^|\/)(?:\.\.|%2e%2e|node_modules|site-packages)\//i;

/** The path is relative to the project, and encoded as in a URI. */
export function programPosition(
  state: ResourceState | undefined,
): { readonly path: string; readonly line: number } | undefined {
  const frames = state?.raw.get('stackTrace').items ?? [];
  for (const holder of state ? [state.raw, ...frames] : []) {
    const { path, line } = POSITION.exec(holder.get('sourcePosition').string ?? '')?.groups ?? {};
    if (path && !NOT_THE_PROGRAM.test(path)) return { path, line: Number(line) };
  }
  return undefined;
}

export class ProgramPlaces {
  constructor(
    private readonly file: SourceFile,
    private readonly chunk: Chunk,
    private readonly projectFolder: string,
  ) {}

  inPreview(field: Field): PlanPlace {
    return { uri: this.file.uri, line: this.file.rangeOf(this.chunk, field.keySpan).start.line + 1 };
  }

  of(step: PreviewStep): PlanPlace {
    const current = programPosition(step.new);
    const position = current ?? programPosition(step.old);
    if (!position) return this.inPreview(step.at);
    const path = position.path.replace(/%(?![\dA-F]{2})/gi, '%25');
    return { uri: `${this.projectFolder}/${path}`, line: position.line, isInBaseline: !current };
  }
}
