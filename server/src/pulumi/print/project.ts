// What the projects of all languages share.
import type { Program } from '../model';
import type { ProjectFile } from '../options';
import { writeString } from '../../syntax/scalars';

export const file = (path: string, lines: readonly string[]): ProjectFile => ({ path, text: `${lines.join('\n')}\n` });

/** `declarations` are more lines for the `config` section. */
export function projectSettings(
  { projectName, sdk, resources }: Program,
  runtime: readonly string[],
  declarations: readonly string[] = [],
): string[] {
  const needsServerSideApply = sdk === 3 && resources.some(({ patch }) => patch);
  const config = [
    ...(needsServerSideApply ? ['kubernetes:enableServerSideApply:', '  value: true'] : []),
    ...declarations,
  ];
  return [
    `name: ${writeString(projectName)}`,
    ...runtime,
    ...(config.length > 0 ? ['config:', ...config.map((line) => `  ${line}`)] : []),
  ];
}

export const pulumiYaml = (program: Program, runtime: string): ProjectFile =>
  file('Pulumi.yaml', projectSettings(program, [`runtime: ${runtime}`]));
