// A GitOps repository as folders of objects, which edits change in place.
import { createHash } from 'node:crypto';
import { stringify } from 'yaml';
import {
  application,
  configMap,
  FLUX_NAMESPACE,
  gitRepository,
  kustomization,
  named,
  namespace,
  SHOP,
  storageClass,
} from './objects';

export const ROOT = 'clusters/main';

const yaml = (object) => stringify(object, { aliasDuplicateObjects: false });
const listing = (resources) =>
  yaml({ apiVersion: 'kustomize.config.k8s.io/v1beta1', kind: 'Kustomization', resources });

export class Tree {
  /** By path: `objects`, and a `layout`, which is `plain`, `listed` in a kustomization, or an `overlay` of a base. */
  folders = {};
  /** Texts by path, which nothing deploys. */
  otherFiles = {};

  /** `tool` is `flux` or `argo`. */
  constructor(tool) {
    this.tool = tool;
    this.add(ROOT, namespace(SHOP), storageClass('fast'), storageClass('slow'));
    if (tool === 'flux') this.add(ROOT, ...this.bootstrap());
  }

  /** What is applied by hand, once. It has the tool apply ROOT. */
  bootstrap() {
    if (this.tool === 'argo') return [application('root', ROOT)];
    return [namespace(FLUX_NAMESPACE), gitRepository(), kustomization('flux-system', ROOT)];
  }

  add(path, ...objects) {
    // Argo CD refuses to prune an Application to nothing, and git has no empty folders.
    const filler = configMap(`about-${Object.keys(this.folders).length}-${path.replaceAll('/', '-')}`, SHOP);
    this.folders[path] ??= { layout: 'plain', objects: [filler] };
    this.folders[path].objects.push(...objects);
    return this;
  }

  /** Adds a folder, and in `parent` the Kustomization or Application that applies it. */
  deploy(parent, path, ...objects) {
    const name = path.split('/').at(-1);
    return this.add(parent, this.tool === 'flux' ? kustomization(name, path) : application(name, path)).add(
      path,
      ...objects,
    );
  }

  all(...kinds) {
    return Object.values(this.folders).flatMap(({ objects }) => objects.filter(({ kind }) => kinds.includes(kind)));
  }

  get(kind, name) {
    const found = this.all(kind).find(({ metadata }) => [name, named(name)].includes(metadata.name));
    if (!found) throw new Error(`The tree has no ${kind} ${name}.`);
    return found;
  }

  owner(name) {
    return this.get(this.tool === 'flux' ? 'Kustomization' : 'Application', name);
  }

  folderOf(object) {
    return Object.keys(this.folders).find((path) => this.folders[path].objects.includes(object));
  }

  remove(object) {
    const { objects } = this.folders[this.folderOf(object)];
    objects.splice(objects.indexOf(object), 1);
    return this;
  }

  move(object, path) {
    return this.remove(object).add(path, object);
  }

  files() {
    const files = { ...this.otherFiles };
    if (this.tool === 'argo') files['bootstrap/root.yaml'] = yaml(this.bootstrap()[0]);
    for (const [path, { layout, objects }] of Object.entries(this.folders)) {
      const home = layout === 'overlay' ? `bases/${path.replaceAll('/', '-')}` : path;
      const names = objects.map(({ kind, metadata }) => `${kind.toLowerCase()}-${metadata.name}.yaml`);
      objects.forEach((object, index) => (files[`${home}/${names[index]}`] = yaml(object)));
      if (layout !== 'plain') files[`${home}/kustomization.yaml`] = listing(names);
      if (layout === 'overlay') files[`${path}/kustomization.yaml`] = listing([`../../${home}`]);
    }
    return files;
  }
}

export const pathOf = (owner) => (owner.spec.source ?? owner.spec).path.replace('./', '');

export function setPath(owner, path) {
  if (owner.spec.source) owner.spec.source.path = path;
  else owner.spec.path = `./${path}`;
}

export function rename(object, name) {
  object.metadata.name = object.apiVersion.startsWith('argoproj.io/') ? named(name) : name;
}

export function annotate(object, annotations) {
  object.metadata.annotations = { ...object.metadata.annotations, ...annotations };
}

/** The tree is the first commit, and each edit one more. The last edit is the one that is judged. */
export function scenario(name, tree, edits, traits = {}) {
  const commits = [tree.files()];
  for (const edit of edits) {
    edit(tree);
    commits.push(tree.files());
  }
  const digest = createHash('sha256').update(JSON.stringify(commits)).digest('hex').slice(0, 12);
  return { name, tool: tree.tool, bootstrap: tree.bootstrap().map(yaml).join('---\n'), commits, digest, ...traits };
}
