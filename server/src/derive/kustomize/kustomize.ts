// `kustomize build`: gathers a kustomization's resources, then applies its steps.
import type { Node, ScalarNode, Span } from '../../syntax/nodes';
import { LIMITS } from '../../text/limits';
import { withoutCredentials } from '../../text/uris';
import { quoted } from '../../text/wording';
import type { ProjectFiles } from '../project-files';
import { cacheBase, cachedBase, type Base } from './bases';
import { checkReplacedTemplates, withoutDuplicates } from './build-checks';
import { BUILT_IN, configurationWith } from './configuration';
import { aliasedValuesOf, checkedContentOf, exactContentOf } from './contents';
import { documentsIn, documentsOf } from './embedded';
import { isRemote, kustomizationIn, resourcePathsOf, uriAt, type Kustomization } from './folders';
import { afterLastSteps } from './last-steps';
import { isInline } from './patches';
import { afterUnknownStep } from './plugins';
import { withoutLists, type Resource } from './resources';
import { noteIncomplete, noteUnfollowed, read, reportPastLimit, RunLog, type Run } from './run';
import { generate, transform, type Turn } from './steps';
import { entryOf, itemsAt, scalarsAt, textAt } from './trees';

export interface Listed {
  readonly uri: string;
  readonly at: Node;
}

/** How far one build has come. The builders of its bases share this. */
class Descent {
  readonly entered: string[] = [];
  kustomizations = 0;
  aliasedValues = 0;
  componentDepth = 0;
  /** Counts the cycles and limits met. A base that meets one depends on the way to it, so it is not cached. */
  refusals = 0;
  isPastLimit = false;
}

/** Builds one kustomization with its components. Each of its bases gets a builder of its own. */
class Builder {
  private readonly configurations = new Set<Node>();
  private configuration = BUILT_IN;
  private readonly vars = new Set<string>();

  constructor(
    private readonly run: Run,
    private readonly descent: Descent,
  ) {}

  build(top: Kustomization, found: readonly Listed[]): readonly Resource[] {
    const { run } = this;
    const accumulated = this.accumulate(top, [], found);
    const built = afterLastSteps(run, accumulated, this.configuration.nameReference, this.vars);
    for (const resource of built) checkReplacedTemplates(run, resource);
    return withoutDuplicates(run, built, 'kustomize');
  }

  private refuse(at: Span, limit: string): undefined {
    if (!this.descent.isPastLimit) reportPastLimit(this.run, at, limit);
    this.descent.isPastLimit = true;
    this.descent.refusals++;
    return undefined;
  }

  private open(folder: string, at: Span): Kustomization | undefined {
    const { descent } = this;
    const kustomization = kustomizationIn(folder, (uri) => read(this.run, uri));
    if (kustomization && descent.entered.includes(folder)) {
      descent.refusals++;
      return undefined;
    }
    if (descent.kustomizations > LIMITS.kustomizationsInBuild)
      return this.refuse(at, `${LIMITS.kustomizationsInBuild} kustomizations in a build`);
    if (descent.entered.length >= LIMITS.kustomizationDepth)
      return this.refuse(at, `${LIMITS.kustomizationDepth} kustomizations inside one another`);
    return kustomization;
  }

  base(kustomization: Kustomization): Base {
    const { run, descent } = this;
    const isOrdinary = !run.isExact && !run.log.hasCustomSchema && descent.componentDepth === 0;
    const known = isOrdinary ? cachedBase(kustomization, run.files) : undefined;
    if (known) return known;
    const { refusals } = descent;
    const log = new RunLog();
    log.hasCustomSchema = run.log.hasCustomSchema;
    const builder = new Builder({ ...run, log }, descent);
    const resources = builder.accumulate(kustomization, []);
    const base = { resources, log, configurations: builder.configurations, vars: builder.vars };
    if (isOrdinary && descent.refusals === refusals) cacheBase(kustomization, run.files, base);
    return base;
  }

  private include({ resources, log, configurations, vars }: Base): readonly Resource[] {
    this.run.log.include(log);
    this.addConfigurations(configurations);
    for (const name of vars) this.vars.add(name);
    return resources;
  }

  /** The resources of a file or folder. Undefined if there is neither. */
  private load({ uri, at }: Listed): readonly Resource[] | undefined {
    const { run, descent } = this;
    const file = read(run, uri);
    if (!file) {
      const kustomization = this.open(uri, at);
      return kustomization && this.include(this.base(kustomization));
    }
    run.log.sources.set(uri, descent.componentDepth > 0);
    descent.aliasedValues += aliasedValuesOf(file);
    if (descent.aliasedValues > LIMITS.aliasesInBuild)
      return this.refuse(at, `${LIMITS.aliasesInBuild} values that the aliases of a build stand for`);
    const { resources, isWhole } = run.isExact ? exactContentOf(file) : checkedContentOf(file);
    if (!isWhole) noteIncomplete(run, at, 'a file that is not valid YAML');
    return resources;
  }

  private loadPath(folder: string, path: ScalarNode): readonly Resource[] | undefined {
    return isRemote(path.source) ? undefined : this.load({ uri: uriAt(folder, path.source), at: path });
  }

  private plugins({ folder, chunk }: Kustomization, listed: ScalarNode): readonly Resource[] | undefined {
    if (!isInline(listed)) return this.loadPath(folder, listed);
    return documentsIn(listed)
      ?.flatMap(withoutLists)
      .map((node) => ({ node, chunk, partial: false }));
  }

  private gather(
    { folder, node }: Kustomization,
    inherited: readonly Resource[],
    found: readonly Listed[],
  ): readonly Resource[] {
    const { run } = this;
    const gathered = [...inherited];
    const listedAt: Span[] = [];
    const add = (resources: readonly Resource[] | undefined, at: Node): void => {
      if (!resources) noteIncomplete(run, at, `the resource ${quoted(withoutCredentials(textAt(at)))}`);
      for (const resource of resources ?? []) {
        listedAt[gathered.length] = at;
        gathered.push(resource);
      }
    };
    for (const listed of found) add(this.load(listed), listed.at);
    for (const path of resourcePathsOf(node)) add(this.loadPath(folder, path), path);
    if (gathered.length <= LIMITS.resourcesInBuild)
      return withoutDuplicates(run, gathered, 'kustomize', (index) => listedAt[index]);
    reportPastLimit(run, listedAt[LIMITS.resourcesInBuild] ?? node, `${LIMITS.resourcesInBuild} resources in a build`);
    return [];
  }

  private turnOf(kustomization: Kustomization): Turn {
    const { run, configuration, descent } = this;
    const plugins: Turn['plugins'] = (listed) => this.plugins(kustomization, listed);
    return { run, kustomization, configuration, isInComponent: descent.componentDepth > 0, plugins };
  }

  /** A component starts from the resources of the kustomization that lists it, which are `inherited`. */
  private accumulate(
    kustomization: Kustomization,
    inherited: readonly Resource[],
    found: readonly Listed[] = [],
  ): readonly Resource[] {
    const { run, descent } = this;
    const { folder, node, chunk } = kustomization;

    descent.kustomizations++;
    descent.entered.push(folder);
    run.log.sources.set(folder, descent.componentDepth > 0);
    run.log.hasCustomSchema ||= textAt(node, 'openapi', 'path') !== '';
    let resources = this.gather(kustomization, inherited, found);
    this.configure(kustomization);
    resources = generate(this.turnOf(kustomization), resources);
    for (const path of scalarsAt(node, 'components')) {
      const component = isRemote(path.source) ? undefined : this.open(uriAt(folder, path.source), path);
      descent.componentDepth++;
      resources = component
        ? this.accumulate(component, resources)
        : afterUnknownStep(run, resources, path, `The component ${quoted(withoutCredentials(path.source))}`);
      descent.componentDepth--;
    }
    resources = transform(this.turnOf(kustomization), resources);
    // A kustomization that does not parse may have lost any of its steps.
    if (chunk.broken || chunk.template === 'structure')
      resources = afterUnknownStep(run, resources, node.entries[0] ?? node, 'A kustomization that is not valid YAML');
    descent.entered.pop();
    return resources;
  }

  private addConfigurations(documents: Iterable<Node>): void {
    const { size } = this.configurations;
    for (const document of documents) this.configurations.add(document);
    if (this.configurations.size > size) this.configuration = configurationWith(this.configurations);
  }

  private configure({ folder, node }: Kustomization): void {
    for (const path of scalarsAt(node, 'configurations')) {
      const file = read(this.run, uriAt(folder, path.source));
      if (!file) noteUnfollowed(this.run, path, `the file ${quoted(path.source)}`);
      this.addConfigurations(documentsOf(file?.allChunks ?? []) ?? []);
    }
    for (const item of itemsAt(node, 'vars')) this.vars.add(textAt(item, 'name'));
    for (const entry of ['vars', 'crds'].flatMap((key) => entryOf(node, key) ?? []))
      noteUnfollowed(this.run, entry, entry.key);
  }
}

/** `found` are resources beside those that the kustomization lists, for a folder that has none. */
export const kustomize = (run: Run, top: Kustomization, found: readonly Listed[] = []): readonly Resource[] =>
  new Builder(run, new Descent()).build(top, found);

/** Builds a base before any overlay asks for it. Returns false if it meets a cycle or a limit. */
export function buildBase(files: ProjectFiles, kustomization: Kustomization): boolean {
  const descent = new Descent();
  new Builder({ files, log: new RunLog() }, descent).base(kustomization);
  return descent.refusals === 0;
}
