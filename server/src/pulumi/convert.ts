// manifests -> drafts -> one typed model -> one printer per language.
import { listed } from '../text/wording';
import type { Program, Target } from './model';
import { projectName } from './names';
import type { PulumiConversion, PulumiLanguage, PulumiOptions, PulumiSource } from './options';
import { csharp } from './print/csharp';
import { go } from './print/go';
import { java } from './print/java';
import { kotlin } from './print/kotlin';
import { python } from './print/python';
import { typescript } from './print/typescript';
import { yaml } from './print/yaml';
import { buildResources } from './program';
import { draft } from './read/draft';
import { readSources } from './read/sources';
import { ConversionLog } from './report';
import { Sdk, SDK_RELEASES } from './sdk';

const TARGETS: Record<PulumiLanguage, Target> = { typescript, python, go, kotlin, java, csharp, yaml };
const NAMED_AT_MOST = 5;

function nothingToConvert(sources: readonly PulumiSource[], leftOut: readonly string[]): string {
  const [only] = sources;
  const where = only && sources.length === 1 ? (only.selections ? 'The selection' : only.name) : 'The input';
  const others =
    leftOut.length > NAMED_AT_MOST
      ? [...leftOut.slice(0, NAMED_AT_MOST), `${leftOut.length - NAMED_AT_MOST} more`]
      : leftOut;
  return `${where} holds no storage object to convert${others.length > 0 ? `, only ${listed(others, 'and')}` : ''}.`;
}

export function convert(sources: readonly PulumiSource[], options: PulumiOptions): PulumiConversion {
  const target = TARGETS[options.language];
  const major = options.sdk ?? 4;
  const report = new ConversionLog();
  const { found, leftOut } = readSources(sources, report);
  if (found.length === 0 && !report.failed)
    report.add({ severity: 'error', message: nothingToConvert(sources, leftOut) });
  // The first file's heading stays on top, wherever its first object has to go.
  const heading = found[0]?.commentsAbove.splice(0) ?? [];
  const drafts = found.flatMap((each) => draft(each, options) ?? []);
  const sdk = new Sdk((major === 4 ? target.newestSdk : undefined) ?? SDK_RELEASES[major]);
  // A field that was refused would now be reported again, as missing.
  const resources = report.failed ? [] : buildResources(drafts, options, { target, sdk, major });
  if (report.failed) return { ok: false, messages: report.messages };

  if (major === 3 && resources.some(({ patch }) => patch)) {
    report.add({
      severity: 'note',
      message: 'Under SDK 3, Patch resources need the setting kubernetes:enableServerSideApply to be true.',
    });
  }
  const omissions =
    leftOut.length === 0
      ? []
      : ['Left out, since only storage kinds are converted:', ...leftOut.map((name) => `- ${name}`)];
  const model: Program = {
    sdk: major,
    projectName: projectName(options.projectName),
    comments: [...heading, ...(heading.length > 0 && omissions.length > 0 ? [''] : []), ...omissions],
    resources,
  };
  const program = target.print(model);
  return {
    ok: true,
    program,
    project: [...target.scaffold(model), program],
    nextSteps: [...target.install, 'pulumi preview'],
    resourceCount: resources.length,
    importable: !options.import && drafts.some(({ exported, patch, name }) => exported && !patch && name !== undefined),
    messages: report.messages,
  };
}
