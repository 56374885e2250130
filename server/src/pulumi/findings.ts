// What the rules say about the converted objects: errors that the cluster will answer with, and claims that will not bind.
import { bindingOf, waitsForConsumer } from '../cluster/binding/binder';
import { diagnose, type Diagnostic } from '../diagnostics/diagnoser';
import { viewOf } from '../diagnostics/file-view';
import { RULES } from '../diagnostics/registry';
import { isPatch } from '../model/certainty';
import type { KubeObject } from '../model/objects';
import { originUris } from '../model/origins';
import { isPolicyCode } from '../rules/policies';
import type { ConversionLog } from './log';
import type { PulumiMessage, PulumiOptions } from './options';
import type { ResourceInput } from './read/resource-input';
import { describeFound } from './read/found';

const PULUMI_WAITS = 'Pulumi waits five minutes for a claim to bind, and then fails.';

const startOf = (place: PulumiMessage['place']): string =>
  `${place?.uri}:${place?.range.start.line}:${place?.range.start.character}`;

/** The findings on the converted objects, each with the file that it is in. */
function* findingsOn(inputs: readonly ResourceInput[]): Generator<[Diagnostic, string, ResourceInput]> {
  const idOf = ({ owner, root }: KubeObject, build = ''): string => `${(owner?.root ?? root).node?.start} ${build}`;
  const byChunk = new Map<unknown, Map<string, ResourceInput>>();
  const files = new Map<string, ResourceInput['file']>();
  for (const input of inputs) {
    const { object, file } = input;
    const known = byChunk.get(object.chunk) ?? new Map<string, ResourceInput>();
    // A file or a base that is converted by itself is validated only as its overlays build it.
    const build = file.workspace.builds.find(({ id }) => id === object.build?.id);
    byChunk.set(object.chunk, known.set(idOf(object, build?.id), input));
    const uris = object.build && object.root.node ? originUris(object.root.node) : [file.uri];
    for (const uri of uris) if (!files.has(uri)) files.set(uri, uri === file.uri ? file : viewOf(file.workspace, uri));
  }
  const inputOf = (object: KubeObject): ResourceInput | undefined =>
    byChunk.get(object.chunk)?.get(idOf(object, object.build?.id)) ?? byChunk.get(object.chunk)?.get(idOf(object));
  for (const [uri, file] of files) {
    for (const finding of diagnose(file)) {
      const input = finding.objects.map(inputOf).find((each) => each !== undefined);
      if (input && !isPolicyCode(finding.code)) yield [finding, uri, input];
    }
  }
}

function warnOfWaiting(input: ResourceInput, { sdk }: PulumiOptions, isExplained: boolean): boolean {
  const { object, file, root, reporter } = input;
  const claim = file.workspace.applied(object);
  const binding = bindingOf(claim, file.workspace.lookupFrom(claim));
  const isLate = waitsForConsumer(binding.storageClass);
  if (isLate && sdk === 3) {
    const advice = 'Add the annotation pulumi.com/skipAwait: "true", or use SDK 4.';
    reporter.say(
      'warning',
      root.keySpan,
      `${describeFound(input)} binds only once a pod uses it. Under SDK 3, ${PULUMI_WAITS} ${advice}`,
    );
  } else if (!isLate && !isExplained && binding.outcome === 'needs-volume') {
    reporter.say(
      'warning',
      root.keySpan,
      `No volume is provisioned for ${describeFound(input)}, and none that fits is known here, so it cannot bind unless the cluster has one. ${PULUMI_WAITS}`,
    );
  }
  return !isLate;
}

export function reportFindings(inputs: readonly ResourceInput[], options: PulumiOptions, log: ConversionLog): void {
  const reported = new Set(log.messages.map(({ place }) => startOf(place)));
  const blockers = new Map<ResourceInput, PulumiMessage[]>();
  let errors = 0;
  for (const [{ severity, code, message, range }, uri, input] of findingsOn(inputs)) {
    const place = log.placeOf({ uri, range });
    if (severity === 'error') {
      // The rules cannot know that the options make it a patch.
      if (input.patch && !isPatch(input.object) && code === 'missing-field') continue;
      errors++;
      // The converter has said what it makes of this value.
      if (!reported.has(startOf(place)) || code === 'missing-field')
        log.add({ severity: 'warning', place, message: `${message} (${code})` });
    } else if (severity === 'warning' && RULES.get(code)?.blocksBinding) {
      blockers.set(input, [...(blockers.get(input) ?? []), { severity: 'warning', place, message }]);
    }
  }
  for (const input of inputs) {
    const skipsWait = input.root.at('metadata.annotations').get('pulumi.com/skipAwait').string === 'true';
    if (input.kind !== 'PersistentVolumeClaim' || input.object.role !== 'storage' || input.patch || options.import)
      continue;
    const isAwaited = !skipsWait && warnOfWaiting(input, options, blockers.has(input));
    for (const blocker of blockers.get(input) ?? [])
      log.add(isAwaited ? { ...blocker, message: `${blocker.message} ${PULUMI_WAITS}` } : blocker);
  }
  if (errors > 0) {
    const count = errors === 1 ? '1 error' : `${errors} errors`;
    log.add({
      severity: 'warning',
      message: `kubestow check finds ${count} in these objects, so the cluster may refuse the program.`,
    });
  }
}
