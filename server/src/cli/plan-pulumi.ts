// `kubestow plan --pulumi`: the plan of what `pulumi preview --json` has printed.
import { existsSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { uriOfPath } from '../node/disk';
import { planPreview } from '../service';
import { readInputs, type InputOptions } from './inputs';
import { isFolder } from './locate';
import { printPlan, type PLAN_FORMATS } from './print-plan';
import { EXIT, Failure } from './terminal';

export interface PulumiPlanOptions extends InputOptions {
  readonly format: keyof typeof PLAN_FORMATS;
  readonly acknowledge?: readonly string[];
}

export async function planPulumi(path: string, options: PulumiPlanOptions): Promise<void> {
  if (isFolder(path)) throw new Failure(`--pulumi needs the file of a preview, and ${path} is a folder.`);
  const { inputs } = await readInputs([path], options);
  const [input, another] = inputs;
  if (!input || another) throw new Failure('--pulumi needs one file, or - for standard input.');
  // A preview's paths count from its project, which is where Pulumi was run.
  const project = existsSync(join(dirname(path), 'Pulumi.yaml')) ? dirname(path) : '.';
  const result = planPreview(input.file, {
    projectFolder: uriOfPath(resolve(project)),
    acknowledged: options.acknowledge,
  });
  if (!result.ok) throw new Failure(`Cannot plan ${input.name}. ${result.message}`);
  printPlan(result.plan, options.format);
  if (result.isCutShort && process.exitCode === EXIT.ok)
    throw new Failure('The preview has failed, so what it leaves out could not be judged.');
}
