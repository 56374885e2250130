// manifests -> plain values -> one typed model -> one printer per language.
import { listSome } from '../text/wording';
import type { Workspace } from '../workspace/workspace';
import { adviceOnImport, adviceWithoutImport } from './adoption';
import { withoutDuplicates } from './duplicates';
import { reportFindings } from './findings';
import { adviceOnSuspended, handOverSteps } from './hand-over';
import { adviceAsMessage, configAdvice, headingOf } from './heading';
import { ConversionLog } from './log';
import { configOf, type Program, type Target } from './model';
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
import type { ResourceInput } from './read/resource-input';
import { readResources } from './read/resources';
import { describeFound, placeOf } from './read/found';
import { readSources, type SourceReading } from './read/sources';
import { Sdk, SDK_RELEASES, type SdkTable } from './sdk';

const TARGETS: Record<PulumiLanguage, Target> = { typescript, python, go, kotlin, java, csharp, yaml };
const NAMESPACE_NAME = /^[a-z\d](?:[a-z\d-]{0,61}[a-z\d])?$/;

function nothingToConvert(
  { sources }: PulumiInput,
  { leftOut }: SourceReading,
  { all, frontEnd = 'command' }: PulumiOptions,
): string {
  const [only] = sources;
  let where = 'The input';
  if (only && sources.length === 1) where = only.selections ? 'The selection' : only.name;
  if (leftOut.length === 0) return `${where} holds no ${all ? 'Kubernetes' : 'storage'} object to convert.`;
  const others = leftOut.map(({ object }) => describeFound(object));
  return `${where} holds no storage object to convert, only ${listSome(others, 'and')}. Other kinds need ${OPTION_NAMES[frontEnd].all}.`;
}

/** By `placeOf`: the StatefulSets, releases and operators' resources that have claims. */
function claimMakersIn(workspace: Workspace): Set<string> {
  const places = new Set<string>();
  for (const { kind, chunk, declaredBy, owner, build } of workspace.objects()) {
    if (kind !== 'PersistentVolumeClaim') continue;
    const installer = workspace.buildOf(build)?.owner;
    const maker = installer?.tool === 'helm' ? installer.resource.node : (declaredBy ?? owner)?.root.node;
    if (maker) places.add(placeOf(chunk, maker));
  }
  return places;
}

function reportLeftOut(
  { leftOut }: SourceReading,
  inputs: readonly ResourceInput[],
  { frontEnd = 'command', ...options }: PulumiOptions,
): void {
  const namespaces = new Set(
    inputs.flatMap(({ patch, targetNamespace }) => (patch || options.import ? [] : [targetNamespace])),
  );
  const { all } = OPTION_NAMES[frontEnd];
  const workspace = inputs[0]?.file.workspace;
  const claimMakers = workspace && leftOut.length > 0 ? claimMakersIn(workspace) : undefined;
  for (const { object, reporter } of leftOut) {
    const isNeeded = object.kind === 'Namespace' && object.name !== undefined && namespaces.has(object.name);
    let risk = isNeeded ? ' The program needs it, and fails unless the cluster has it.' : '';
    if (claimMakers?.has(placeOf(object.chunk, object.root.node)))
      risk = ' So the program lacks the claims that it makes.';
    const message = `${describeFound(object)} is left out: only storage kinds are converted without ${all}.${risk}`;
    reporter.say(risk ? 'warning' : 'note', object.root.keySpan, message);
  }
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
  const { found, unselected, buildChoices } = reading;
  if (buildChoices) return { ok: false, messages: log.messages, buildChoices };
  if (found.length === 0 && !log.failed) {
    // What was unread is then the likely cause.
    for (const each of log.messages.filter(({ severity }) => severity === 'warning'))
      log.add({ ...each, severity: 'error' });
    log.add({ severity: 'error', message: nothingToConvert(input, reading, options) });
  }
  // The first file's heading stays on top, wherever its first object has to go.
  const heading = found[0]?.commentsAbove.splice(0) ?? [];
  const newestSdk = new Sdk(SDK_RELEASES[4], otherKinds);
  const read = readResources(found, options, newestSdk);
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
  const config = [...new Set(resources.flatMap(configOf))];
  const handOver = handOverSteps(kept, options.import === true);
  const steps = [...adviceOnSuspended(kept, options), ...configAdvice(config, target), ...adviceOnImport(resources)];
  for (const advice of handOver) log.add(adviceAsMessage('warning', advice));
  for (const advice of steps) log.add(adviceAsMessage('note', advice));
  const model: Program = {
    sdk: major,
    projectName: projectName(options.projectName),
    comments: headingOf(heading, reading, [
      ...handOver,
      ...steps,
      ...(options.import ? [] : adviceWithoutImport(resources)),
    ]),
    config,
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
    importable:
      !options.import &&
      kept.some(({ exported, deployer, patch, name }) => (exported || deployer) && !patch && name !== undefined),
    messages: log.messages,
  };
}
