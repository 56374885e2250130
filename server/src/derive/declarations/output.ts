// Gathers what one release or resource declares, and writes it as ordinary objects.
import { doubtsWhere } from '../../model/certainty';
import { Field } from '../../model/field';
import { derivedObjects, type BuildName, type KubeObject, type ParsedChunk } from '../../model/objects';
import type { Node } from '../../syntax/nodes';
import { amended, compose, fieldOf, readAs, textOf, type Draft, type DraftMap } from './compose';
import { STAND_IN_KIND, VALUES_KIND, type Declaration, type IgnoredKey } from './declaration';
import type { OperatorEffects } from './operators';
import { asText } from './paths';

/** The release or resource. */
export interface Subject extends Pick<Declaration, 'root' | 'label' | 'by'> {
  readonly name: string;
  readonly namespace: string | undefined;
  readonly chunk: ParsedChunk;
  readonly build: BuildName | undefined;
  /** More values come from somewhere that cannot be read. */
  readonly partial: boolean;
  /** It is a values file that nothing is known to install. */
  readonly isUninstalled: boolean;
}

export interface Traits {
  readonly isGuess?: boolean;
  readonly hasKnownKeys?: boolean;
  readonly isTemporary?: boolean;
  /** A chart hands it to an operator. */
  readonly managedByOperator?: boolean;
  readonly effects?: OperatorEffects;
  /** The chart or operator adds fields of its own. */
  readonly partial?: boolean;
  /** Settings for some object, which are checked, but are not known to be an object themselves. */
  readonly isFragment?: boolean;
}

export interface ClaimParts {
  /** Undefined where it cannot be known. */
  readonly name?: Field | string;
  readonly annotations?: Draft;
  readonly labels?: Draft;
  /** A real claim spec, which the other parts amend. */
  readonly spec?: Field;
  readonly size?: Field | string;
  readonly storageClass?: Field;
  readonly accessModes?: Draft;
  readonly more?: DraftMap;
}

/** Charts take an empty class for none given, and `-` for the empty class. */
export function classAsChartsRead(field: Field | undefined): Field | undefined {
  if (field?.string === '-') return readAs(field, '');
  return field?.string === '' || field?.boolean === false ? readAs(field, null) : field;
}

export const KEPT_BY_HELM = { 'helm.sh/resource-policy': 'keep' };

export const claimVolume = (name: string, claimName: Draft): DraftMap => ({
  name,
  persistentVolumeClaim: { claimName },
});

function specOf({ spec = fieldOf(undefined), size, storageClass, accessModes, more }: ClaimParts): Draft {
  const resources =
    size === undefined
      ? undefined
      : amended(spec.get('resources'), { requests: amended(spec.at('resources.requests'), { storage: size }) });
  return amended(spec, { accessModes, resources, storageClassName: storageClass, ...more });
}

interface Workload {
  readonly kind: string;
  readonly site: Field;
  readonly metadata: DraftMap;
  readonly volumes: Draft[];
  readonly templates: Draft[];
  spec?: DraftMap;
  pod?: DraftMap;
  traits: Traits;
}

function workloadDraft({ kind, metadata, volumes, templates, spec, pod }: Workload): DraftMap {
  const template = { spec: { ...pod, volumes } };
  if (kind === STAND_IN_KIND) return { apiVersion: 'v1', kind, metadata, template };
  if (kind === 'CronJob')
    return { apiVersion: 'batch/v1', kind, metadata, spec: { jobTemplate: { spec: { template } } } };
  const volumeClaimTemplates = templates.length > 0 ? templates : undefined;
  const apiVersion = kind === 'Job' ? 'batch/v1' : 'apps/v1';
  return { apiVersion, kind, metadata, spec: { ...spec, template, volumeClaimTemplates } };
}

export class Output {
  /** The places that are accounted for, so that they are not also recognised by shape. */
  readonly covered = new Set<Node | undefined>();
  readonly ignoredKeys: IgnoredKey[] = [];
  private readonly objects: KubeObject[] = [];
  private readonly used = new Set<string | undefined>();
  private readonly workloads = new Map<string, Workload>();

  private namespace: string | undefined;

  constructor(readonly subject: Subject) {
    this.namespace = subject.namespace;
  }

  /** What `declare` adds goes into `namespace`, if a chart's values set one. */
  inNamespace(namespace: string | undefined, declare: () => void): void {
    this.namespace = namespace ?? this.subject.namespace;
    declare();
    this.namespace = this.subject.namespace;
  }

  private declaration(
    site: Field,
    { isGuess = false, hasKnownKeys = !isGuess, isTemporary = false, managedByOperator, effects }: Traits,
  ): Declaration {
    const { root, label } = this.subject;
    const by = managedByOperator ? 'operator' : this.subject.by;
    return { root, label, by, site, hasKnownKeys, isTemporary, effects };
  }

  add(draft: Draft, site: Field, traits: Traits = {}): void {
    const { chunk, build } = this.subject;
    const doubts = doubtsWhere({
      unfollowed: this.subject.partial || traits.partial,
      guess: traits.isGuess,
      fragment: traits.isFragment,
      'not-installed': this.subject.isUninstalled,
    });
    const node = compose(draft, site.keySpan) as Node;
    this.objects.push(...derivedObjects(node, chunk, { build, doubts, declaredBy: this.declaration(site, traits) }));
  }

  /** A name that cannot be known is a placeholder, the same in every revision. */
  metadata(name: Field | string | undefined, site: Field): DraftMap {
    const unknown = `{{ ${this.subject.name} ${site.path} }}`;
    return { name: name ?? unknown, namespace: this.namespace };
  }

  private claimDraft(parts: ClaimParts, site: Field): { metadata: DraftMap; spec: Draft } {
    const { name, annotations, labels } = parts;
    return { metadata: { ...this.metadata(name, site), annotations, labels }, spec: specOf(parts) };
  }

  claim(parts: ClaimParts, site: Field, traits?: Traits): void {
    this.add({ apiVersion: 'v1', kind: 'PersistentVolumeClaim', ...this.claimDraft(parts, site) }, site, traits);
  }

  claimTemplate(set: Workload, parts: ClaimParts, site: Field): void {
    const { metadata, spec } = this.claimDraft(parts, site);
    set.templates.push(fieldOf(compose({ metadata: { ...metadata, namespace: undefined }, spec }, site.keySpan)));
  }

  /** Made on first use. It is left out if it gets no volume and no claim template. */
  workload(kind: string, name: Field | string, site: Field, traits: Traits = {}): Workload {
    const key = `${kind} ${asText(name)}`;
    const { namespace } = this;
    const metadata = kind === STAND_IN_KIND ? { generateName: name, namespace } : { name, namespace };
    const workload = this.workloads.get(key) ?? { kind, site, metadata, volumes: [], templates: [], traits };
    this.workloads.set(key, workload);
    return workload;
  }

  /** Some pod of the subject mounts the claim. */
  use(claim: Field | string, workload = this.standIn()): void {
    const name = typeof claim === 'string' ? claim : textOf(claim);
    // Whether one pod mounts it twice is not known, so a repeat goes to a stand-in of its own.
    const isRepeat = workload.kind === STAND_IN_KIND && this.used.has(name);
    this.used.add(name);
    const user = isRepeat ? { ...workload, volumes: [] } : workload;
    if (isRepeat) this.workloads.set(`${this.workloads.size}`, user);
    user.volumes.push(claimVolume(`volume-${user.volumes.length}`, claim));
  }

  private standIn(): Workload {
    const { name, root } = this.subject;
    return this.workload(STAND_IN_KIND, name, root, { partial: true });
  }

  finish(): KubeObject[] {
    for (const workload of this.workloads.values()) {
      if (workload.volumes.length + workload.templates.length > 0)
        this.add(workloadDraft(workload), workload.site, workload.traits);
    }
    return this.ignoredKeys.length > 0 ? [...this.objects, this.carrier()] : this.objects;
  }

  /** Findings need an object, and a key that nothing reads makes none. */
  private carrier(): KubeObject {
    const { root, chunk, build, namespace } = this.subject;
    const keys = this.ignoredKeys.map(({ at }) => ({ [at.name]: at }));
    return {
      role: 'foreign',
      kind: VALUES_KIND,
      apiVersion: undefined,
      kindSpec: undefined,
      name: undefined,
      namespace,
      root: Field.root(compose(keys, root.keySpan), undefined, true),
      chunk,
      doubts: doubtsWhere({ fragment: true, 'not-installed': this.subject.isUninstalled }),
      kindImplied: true,
      build,
      declaredBy: { ...this.declaration(root, {}), ignoredKeys: this.ignoredKeys } as Declaration,
    };
  }
}
