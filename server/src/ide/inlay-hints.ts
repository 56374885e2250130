// What a claim will bind to, or be provisioned by, shown after its name.
import type { InlayHint, Range } from 'vscode-languageserver-types';
import { isPatch } from '../model/certainty';
import type { KubeObject } from '../model/objects';
import { declarationOf } from '../derive/declarations/declaration';
import { lineEndAt, shortened } from '../text/strings';
import { bindingOf, type Binding } from '../cluster/binding/binder';
import { CLAIM, CLAIMS_BY_VOLUME } from '../workspace/keys';
import type { ObjectLookup } from '../workspace/object-lookup';
import { briefOf, shownNameOf } from '../workspace/summary';
import type { FileView } from '../workspace/view';
import type { Workspace } from '../workspace/workspace';

/** Plain text. */
export interface Forecast {
  readonly label: string;
  readonly explanation: string;
}

const ONCE_SCHEDULED = ' once a pod that uses the claim is scheduled';

function bindingForecast(
  claim: KubeObject,
  { volume, equals, waitsForPod }: Extract<Binding, { outcome: 'binds' }>,
  lookup: ObjectLookup,
): Forecast {
  const name = shortened(shownNameOf(volume), 60);
  const isOther = (other: KubeObject): boolean => other.name !== claim.name || other.namespace !== claim.namespace;
  const rival = volume.root.at('spec.claimRef').absent
    ? lookup
        .findAppliedWith(CLAIMS_BY_VOLUME, volume.name ?? '')
        .slice(0, 2)
        .find(isOther)
    : undefined;
  if (rival)
    return {
      label: `competes for ${name}`,
      explanation: `The volume ${name} fits, but the claim ${shortened(shownNameOf(rival), 60)} names it.`,
    };
  return {
    label: `binds to ${name}${equals.length > 0 ? ' or an equivalent volume' : ''}`,
    explanation: `Of the known volumes, ${name} (${briefOf(volume)}) fits best. It is bound${waitsForPod ? ONCE_SCHEDULED : ''}, if no other claim takes it first.`,
  };
}

/** Undefined for a claim that is bound already, or whose fate is not known. */
export function forecastOf(claim: KubeObject, lookup: ObjectLookup): Forecast | undefined {
  const binding = bindingOf(claim, lookup);
  if (binding.outcome === 'binds') return bindingForecast(claim, binding, lookup);
  if (binding.outcome === 'needs-volume')
    return {
      label: 'needs an existing volume',
      explanation: 'No volume will be provisioned for this claim, and none that fits it is known here.',
    };
  if (binding.outcome === 'provisioned') {
    const provisioner = shortened(binding.provisioner, 80);
    const className = shortened(binding.storageClass?.name ?? '', 60);
    return {
      label: `provisioned by ${provisioner}${binding.byDefault ? ` (default class ${className})` : ''}`,
      explanation: `${provisioner} provisions a volume of the class ${className}${binding.waitsForPod ? ONCE_SCHEDULED : ''}.`,
    };
  }
  if (binding.outcome !== 'blocked' || !binding.obstacle) return undefined;
  return {
    label: 'cannot bind',
    explanation: `The nearest volume is ${shortened(shownNameOf(binding.volume), 60)}: ${binding.failures.map(({ text }) => text).join('; ')}.`,
  };
}

/** After a written claim's name. */
function offsetOfWritten({ chunk, root }: KubeObject, { sourceFile }: FileView): number {
  const name = root.at('metadata.name');
  const { end } = name.present ? name.span : root.keySpan;
  // A template with no name has only its key, which a colon follows.
  return sourceFile.toFileOffset(chunk, end + Number(!name.present && chunk.text[end] === ':'));
}

/** At the end of the line that opens the values from which a chart or an operator makes a claim. */
function offsetOfDeclared(claim: KubeObject, { workspace, sourceFile, uri }: FileView): number | undefined {
  const site = declarationOf(claim)?.site;
  const location = site && !isPatch(claim) ? workspace.locate(claim, site.keySpan) : undefined;
  const { lines, text } = sourceFile;
  return location?.uri === uri ? lineEndAt(text, lines.offsetAt(location.range.start)) : undefined;
}

/** A hint has no room to name a build, so it is left out where the builds of one claim differ. */
function sharedForecastOf(claim: KubeObject, workspace: Workspace): Forecast | undefined {
  const [first = claim, ...others] = claim.declaredBy ? [] : workspace.builtFrom(claim);
  const forecast = forecastOf(first, workspace.lookupFrom(first));
  const differs = (other: KubeObject): boolean => {
    const own = forecastOf(other, workspace.lookupFrom(other));
    return own !== undefined && own.label !== forecast?.label;
  };
  return forecast && !others.some(differs) ? forecast : undefined;
}

export function inlayHints(file: FileView, range: Range): InlayHint[] {
  const { sourceFile, workspace, uri } = file;
  const from = sourceFile.lines.offsetAt(range.start);
  const to = sourceFile.lines.offsetAt(range.end);
  const hints = new Map<number, InlayHint>();
  const written = sourceFile.chunksBetween(from, to).flatMap(({ objects }) => objects);
  for (const claim of [...written, ...workspace.objectsFrom(uri).filter(({ declaredBy }) => declaredBy)]) {
    if (claim.kind !== CLAIM || !claim.kindSpec) continue;
    const offset = claim.declaredBy ? offsetOfDeclared(claim, file) : offsetOfWritten(claim, file);
    if (offset === undefined || offset < from || offset > to || hints.has(offset)) continue;
    const forecast = sharedForecastOf(claim, workspace);
    const position = sourceFile.lines.positionAt(offset);
    if (forecast)
      hints.set(offset, { position, label: `→ ${forecast.label}`, tooltip: forecast.explanation, paddingLeft: true });
  }
  return [...hints.values()];
}
