// Random trees of bases, components and overlays. Each has names of its own, so that many can be built as one.
import { stringify } from 'yaml';
import { RandomResources } from './generated-resources';

const yaml = (value) => stringify(value, { aliasDuplicateObjects: false });

class Tree extends RandomResources {
  files = {};
  count = 0;

  target(kind) {
    const name = this.nameOf(kind);
    return this.pick(
      { kind },
      { kind, name },
      { kind, name: `.*${name}.*` },
      { name: `(one-)?${name}` },
      { kind, namespace: this.pick('default', 'east', 'e.*') },
      { kind, version: this.pick('v1', 'v2') },
      { kind, labelSelector: this.pick('tier=red', 'tier!=red', 'tier in (red, green),app', '!tier') },
      { kind, annotationSelector: 'note' },
    );
  }

  /** Writes a file beside the kustomization, and gives its name. */
  file(folder, text) {
    const name = `file-${this.count++}.yaml`;
    this.files[`${folder}/${name}`] = text;
    return name;
  }

  patch(folder) {
    const kind = this.pick(...this.kinds);
    const item = (text) => (this.chance(0.5) ? { patch: text } : { path: this.file(folder, text) });
    const make = this.pick(
      () => item(this.times(2, () => yaml(this.mergePatch(this.pick(...this.kinds), this.namespace))).join('---\n')),
      () => ({ ...item(yaml(this.mergePatch(kind, { name: 'NOT_USED' }))), target: this.target(kind) }),
      () => ({
        ...item(yaml(this.mergePatch(kind, { name: `${this.nameOf(kind)}-b` }))),
        target: { kind },
        options: { allowNameChange: true },
      }),
      () => ({ ...item(this.pick(yaml, JSON.stringify)(this.jsonPatch(kind))), target: this.target(kind) }),
      () => ({ ...item(yaml(this.jsonPatch(kind))), target: { kind } }),
    );
    return make();
  }

  replacement() {
    const source = this.pick(
      { source: { kind: 'ConfigMap', name: this.nameOf('ConfigMap'), fieldPath: 'data.size' } },
      { source: { kind: 'PersistentVolumeClaim' } },
      { source: { kind: 'PersistentVolumeClaim', fieldPath: 'metadata.name', options: { delimiter: '-', index: 1 } } },
      { sourceValue: this.word() },
    );
    const target = () =>
      this.pick(
        { select: { kind: 'PersistentVolumeClaim' }, fieldPaths: ['spec.resources.requests.storage'] },
        {
          select: { kind: 'Persistent.*' },
          reject: [{ labelSelector: 'tier=red' }],
          fieldPaths: ['spec.accessModes.0'],
        },
        {
          select: { kind: 'PersistentVolume' },
          fieldPaths: ['spec.claimRef.name'],
          options: { delimiter: '-', index: this.pick(-1, 0, 9) },
        },
        { select: { kind: 'StatefulSet' }, fieldPaths: ['spec.volumeClaimTemplates.*.metadata.name'] },
        {
          select: { kind: 'Pod' },
          fieldPaths: [`spec.volumes.[name=${this.pick('data', 'new')}].persistentVolumeClaim.claimName`],
          options: { create: true },
        },
        {
          select: {},
          reject: [{ kind: 'Secret' }],
          fieldPaths: ['metadata.annotations.[example.com/from]'],
          options: { create: true },
        },
      );
    return { ...source, targets: this.times(2, target) };
  }

  transformer(folder) {
    const kind = this.pick(...this.kinds);
    const plugin = this.pick(
      { kind: 'PatchTransformer', patch: yaml(this.jsonPatch(kind)), target: { kind } },
      { kind: 'PrefixSuffixTransformer', prefix: 'plug-', fieldSpecs: [{ kind, path: 'metadata/name' }] },
      {
        kind: 'LabelTransformer',
        labels: { by: 'plugin' },
        fieldSpecs: [{ path: 'metadata/labels', create: this.chance(0.5) }],
      },
      {
        kind: 'NamespaceTransformer',
        unsetOnly: true,
        fieldSpecs: [{ kind: 'PersistentVolume', path: 'spec/claimRef/namespace' }],
      },
    );
    const text = yaml({ apiVersion: 'builtin', metadata: { name: 'plugin', namespace: 'north' }, ...plugin });
    return this.chance(0.5) ? text : this.file(folder, text);
  }

  steps(folder) {
    const workloads = this.kinds.filter((kind) => kind === 'Deployment' || kind === 'StatefulSet');
    const kind = this.pick(...this.kinds);
    const references = {
      nameReference: [{ kind: 'PersistentVolumeClaim', fieldSpecs: [{ kind: 'Database', path: 'spec/claim' }] }],
    };
    const steps = Object.entries({
      patches: () => this.times(3, () => this.patch(folder)),
      patchesStrategicMerge: () => [this.file(folder, yaml(this.mergePatch(kind, this.namespace)))],
      patchesJson6902: () => [{ target: { kind, name: this.nameOf(kind) }, patch: yaml(this.jsonPatch(kind)) }],
      namespace: () => this.pick('east', 'west'),
      namePrefix: () => this.pick('one-', 'two-'),
      nameSuffix: () => this.pick('-x', '-y'),
      commonLabels: () => ({ app: this.word() }),
      // kustomize shares one value among the fields that a step adds, so a later step would change them all.
      labels: () => [
        this.pick(
          { pairs: { tier: this.word() } },
          {
            pairs: { [`step-${this.count++}`]: 'a' },
            includeSelectors: this.chance(0.5),
            includeTemplates: this.chance(0.5),
          },
        ),
      ],
      commonAnnotations: () => ({ [`step-${this.count++}`]: this.word() }),
      replicas: () => workloads.map((own) => ({ name: this.nameOf(own), count: this.pick(0, 1, 5) })),
      images: () => [
        {
          name: this.pick('shop', 'example.com:5000/shop'),
          ...this.pick({ newTag: '2' }, { newName: 'store' }, { digest: 'sha256:def' }),
        },
      ],
      replacements: () => [
        this.chance(0.7) ? this.replacement() : { path: this.file(folder, yaml(this.replacement())) },
      ],
      transformers: () => [this.transformer(folder)],
      configurations: () => [this.file(folder, yaml(references))],
    }).filter(([key]) => this.chance(key === 'patches' ? 0.6 : 0.18));
    return Object.fromEntries(steps.map(([key, make]) => [key, make()]));
  }

  kustomization(folder, own, depth = 0) {
    const components = depth < 2 && this.chance(0.25) ? [`${this.name}/component-${this.count++}`] : [];
    for (const component of components) this.kustomization(component, { kind: 'Component' }, depth + 1);
    const listed = components.map((component) => component.replace(this.name, '..'));
    this.files[`${folder}/kustomization.yaml`] = yaml({ ...own, components: listed, ...this.steps(folder) });
  }

  write() {
    const bodies = Object.entries(this.bodies()).filter(
      ([kind]) => kind === 'PersistentVolumeClaim' || this.chance(0.4),
    );
    this.kinds = bodies.map(([kind]) => kind);
    this.namespace = this.pick({}, {}, { namespace: 'east' });
    const base = `${this.name}/base`;
    const resources = bodies.map(([kind, body]) => ({ ...this.head(kind, this.namespace), ...body }));
    const [first, ...rest] = resources;
    const list = this.chance(0.2)
      ? yaml({ apiVersion: 'v1', kind: 'List', items: rest })
      : rest.map(yaml).join('---\n');
    const generator = (kind, own) => [{ name: this.nameOf(kind), ...this.namespace, ...own }];
    const sources = this.pick(
      { literals: [`size=${this.size()}`, 'quoted="a<b"'] },
      { envs: [this.file(base, '# sizes\nsize=3Gi\n')], files: [`notes=${this.file(base, 'é: '.repeat(30))}`] },
    );
    this.kustomization(base, {
      resources: [this.file(base, yaml(first)), this.file(base, list)],
      configMapGenerator: generator('ConfigMap', sources),
      secretGenerator: this.some(0.3, generator('Secret', sources)),
      generatorOptions: { disableNameSuffixHash: this.chance(0.3) },
    });
    const middle = this.chance(0.3) ? 'middle' : 'base';
    if (middle !== 'base') this.kustomization(`${this.name}/middle`, { resources: ['../base'] });
    const behavior = this.pick('merge', 'replace');
    this.kustomization(this.name + '/top', {
      resources: [`../${middle}`],
      configMapGenerator: this.some(0.2, generator('ConfigMap', { behavior, literals: ['size=7Gi'] })),
    });
    return this.files;
  }
}

/** Files by path. The kustomization to build is in `NAME/top`. */
export const generatedOverlay = (random, name) => new Tree(random, name).write();
