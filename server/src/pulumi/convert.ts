// manifests -> plain values -> one typed model -> one printer per language.
import { listed } from '../text/wording';
import { ADOPTION_COMMENT } from './adoption';
import { withoutDuplicates } from './duplicates';
import { reportFindings } from './findings';
import { ConversionLog } from './log';
import type { Program, Resource, Target } from './model';
import { projectName } from './names';
import {
  OPTION_NAMES,
  type PulumiConversion,
  type PulumiInput,
  type PulumiLanguage,
  type PulumiOptions,
} from './options';
import { csharp } from './print/csharp';
import { go } from './print/go';
import { java } from './print/java';
import { kotlin } from './print/kotlin';
import { python } from './print/python';
import { typescript } from './print/typescript';
import { yaml } from './print/yaml';
import { buildResources } from './program';
import { readResource, type ResourceInput } from './read/resource-input';
import { labelOf } from './read/found';
import { readSources, type Reading } from './read/sources';
import { Sdk, SDK_RELEASES, type SdkTable } from './sdk';

const TARGETS: Record<PulumiLanguage, Target> = { typescript, python, go, kotlin, java, csharp, yaml };
const MAX_OBJECTS_NAMED = 5;
const NAMESPACE_NAME = /^[a-z\d](?:[a-z\d-]{0,61}[a-z\d])?$/;

function nothingToConvert(
  { sources }: PulumiInput,
  { leftOut }: Reading,
  { all, frontEnd = 'command' }: PulumiOptions,
): string {
  const [only] = sources;
  const where = only && sources.length === 1 ? (only.selections ? 'The selection' : only.name) : 'The input';
  if (leftOut.length === 0) return `${where} holds no ${all ? 'Kubernetes' : 'storage'} object to convert.`;
  const more = leftOut.length - MAX_OBJECTS_NAMED;
  const others = [
    ...leftOut.slice(0, MAX_OBJECTS_NAMED).map(({ object }) => labelOf(object)),
    ...(more > 0 ? [`${more} more`] : []),
  ];
  return `${where} holds no storage object to convert, only ${listed(others, 'and')}. Other kinds need ${OPTION_NAMES[frontEnd].all}.`;
}

function reportLeftOut(
  { leftOut }: Reading,
  inputs: readonly ResourceInput[],
  { frontEnd = 'command', ...options }: PulumiOptions,
): void {
  const namespaces = new Set(
    inputs.flatMap(({ patch, targetNamespace }) => (patch || options.import ? [] : [targetNamespace])),
  );
  const { all } = OPTION_NAMES[frontEnd];
  for (const { object, reporter } of leftOut) {
    const isNeeded = object.kind === 'Namespace' && object.name !== undefined && namespaces.has(object.name);
    const risk = isNeeded ? ' The program needs it, and fails unless the cluster has it.' : '';
    const message = `${labelOf(object)} is left out: only storage kinds are converted without ${all}.${risk}`;
    reporter.say(isNeeded ? 'warning' : 'note', object.root.keySpan, message);
  }
}

/** The paragraphs at the top of the program. */
function headingOf(own: readonly string[], { leftOut, unread }: Reading, resources: readonly Resource[]): string[] {
  const list = (title: string, items: readonly string[]): string[] =>
    items.length > 0 ? [title, ...items.map((item) => `- ${item}`)] : [];
  return [
    own,
    list(
      'Left out, since only storage kinds are converted:',
      leftOut.map(({ object }) => labelOf(object)),
    ),
    list('Objects may be missing, since part of the input could not be read:', [...unread]),
    resources.some(({ ignoreChanges }) => ignoreChanges.length > 0) ? ADOPTION_COMMENT : [],
  ]
    .filter((paragraph) => paragraph.length > 0)
    .flatMap((paragraph, index) => (index === 0 ? paragraph : ['', ...paragraph]));
}

/** `otherKinds` is needed where `options.all` is set. */
export function convert(input: PulumiInput, options: PulumiOptions, otherKinds?: SdkTable): PulumiConversion {
  const target = TARGETS[options.language];
  const major = options.sdk ?? 4;
  const log = new ConversionLog(input.sources);
  if (options.namespace !== undefined && !NAMESPACE_NAME.test(options.namespace)) {
    const message = `${JSON.stringify(options.namespace)} is not a valid namespace: use at most 63 lower-case letters, digits and inner dashes.`;
    return { ok: false, messages: [{ severity: 'error', message }] };
  }
  const reading = readSources(input, options, log);
  const { found, unselected } = reading;
  if (found.length === 0 && !log.failed) {
    // What was unread is then the likely cause.
    for (const each of log.messages.filter(({ severity }) => severity === 'warning'))
      log.add({ ...each, severity: 'error' });
    log.add({ severity: 'error', message: nothingToConvert(input, reading, options) });
  }
  // The first file's heading stays on top, wherever its first object has to go.
  const heading = found[0]?.commentsAbove.splice(0) ?? [];
  const newestSdk = new Sdk(SDK_RELEASES[4], otherKinds);
  const read = found.flatMap((each) => readResource(each, options, newestSdk) ?? []);
  // A field that was refused would now be reported again, as missing.
  if (log.failed) return { ok: false, messages: log.messages };

  const { kept, hasClash } = withoutDuplicates(read, options, log);
  reportLeftOut(reading, kept, options);
  const sdk = new Sdk((major === 4 ? target.newestSdk : undefined) ?? SDK_RELEASES[major], otherKinds);
  const resources = buildResources(kept, options, { target, sdk, major });
  if (log.failed) return { ok: false, messages: log.messages, hasClash };

  reportFindings(kept, options, log);
  if (major === 3 && resources.some(({ patch }) => patch)) {
    const message = 'Under SDK 3, Patch resources need the setting kubernetes:enableServerSideApply to be true.';
    log.add({ severity: 'note', message });
  }
  const model: Program = {
    sdk: major,
    projectName: projectName(options.projectName),
    comments: headingOf(heading, reading, resources),
    resources,
  };
  const program = target.print(model);
  return {
    ok: true,
    program,
    project: [...target.scaffold(model), program],
    nextSteps: [...target.install, 'pulumi preview'],
    resourceCount: resources.length,
    unselectedCount: unselected,
    importable: !options.import && kept.some(({ exported, patch, name }) => exported && !patch && name !== undefined),
    messages: log.messages,
  };
}
