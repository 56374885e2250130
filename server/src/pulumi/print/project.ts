// What the projects of all languages share.
import type { Program } from '../model';
import type { ProjectFile } from '../options';
import { writeString } from '../../syntax/scalars';

export const file = (path: string, lines: readonly string[]): ProjectFile => ({ path, text: `${lines.join('\n')}\n` });

export function projectSettings({ projectName, sdk, resources }: Program, runtime: readonly string[]): string[] {
  const needsServerSideApply = sdk === 3 && resources.some(({ patch }) => patch);
  return [
    `name: ${writeString(projectName)}`,
    ...runtime,
    ...(needsServerSideApply ? ['config:', '  kubernetes:enableServerSideApply:', '    value: true'] : []),
  ];
}

export const pulumiYaml = (program: Program, runtime: string): ProjectFile =>
  file('Pulumi.yaml', projectSettings(program, [`runtime: ${runtime}`]));
