// A chart that is in the project: its default values, and a row that is learnt from its templates.
import type { Field } from '../../model/field';
import type { SourceFile } from '../../model/source-file';
import type { Node } from '../../syntax/nodes';
import { resolveUri } from '../../text/uris';
import { fieldOf } from './compose';
import { isStorageKey, keyMeant } from './ignored-keys';
import { learnClaims } from './learnt-claims';
import type { Output } from './output';
import { valuesOf } from './releases';
import type { Row } from './rows';
import type { Surroundings } from './surroundings';
import { readTemplate, type TemplateReads, type ValuesPath } from './template-actions';

interface Dependency {
  /** Where its values are. */
  readonly key: string;
  readonly chart: string | undefined;
  readonly repository: string;
  readonly version: string | undefined;
  readonly condition: string | undefined;
  readonly folder: string | undefined;
}

export interface LocalChart {
  readonly name: string | undefined;
  readonly values: Node | undefined;
  readonly row: Row;
  readonly dependencies: readonly Dependency[];
  /** Undefined if a template includes a helper that cannot be seen, which may read anything. */
  readonly reads: { readonly named: readonly ValuesPath[]; readonly used: readonly ValuesPath[] } | undefined;
}

const readsByFile = new WeakMap<SourceFile, TemplateReads>();

function readsOf(file: SourceFile): TemplateReads {
  const reads = readsByFile.get(file) ?? readTemplate(file.text);
  readsByFile.set(file, reads);
  return reads;
}

/** What `helm create` writes, and libraries copy. None reads a storage setting. */
const NAMING_HELPER = /(?:^|\.)(?:name|fullname|chart|namespace|\w*labels(?:\.\w+)?|serviceAccountName)$/i;
const USUAL_HELM_FULLNAME = /contains\s+\$name\s+\.Release\.Name/;

function dependencyOf(item: Field, folder: string): Dependency[] {
  const [chart, repository = ''] = [item.get('name').string, item.get('repository').string];
  const key = item.get('alias').string ?? chart;
  const path = repository === '' ? `charts/${chart}` : /^file:\/\/(.*)/.exec(repository)?.[1];
  const version = item.get('version').quantityText;
  const condition = item.get('condition').string;
  return key ? [{ key, chart, repository, version, condition, folder: path && resolveUri(folder, path) }] : [];
}

export function localChartAt(folder: string, around: Surroundings): LocalChart | undefined {
  const { files } = around;
  const manifest = fieldOf(valuesOf(around.valuesIn(`${folder}/Chart.yaml`)));
  if (!manifest.present) return undefined;
  const uris = new Set([...files.list(`${folder}/templates`, true), `${folder}/templates/_helpers.tpl`]);
  const templates = [...uris].flatMap((uri) => files.get(uri) ?? []);
  const all = templates.map(readsOf);
  const defined = new Set(all.flatMap((reads) => reads.defined));
  const isSeen = (helper: string): boolean => helper === '' || defined.has(helper) || NAMING_HELPER.test(helper);
  const valuesFile = files.get(`${folder}/values.yaml`);
  // Values can hold templates too.
  const reading = valuesFile ? [...all, readsOf(valuesFile)] : all;
  const hasUsualFullname = templates.some(({ text }) => USUAL_HELM_FULLNAME.test(text));
  return {
    name: manifest.get('name').string,
    values: valuesFile && valuesOf(around.valuesIn(valuesFile.uri)),
    row: { claims: templates.flatMap((file) => learnClaims(file, readsOf(file).actions, hasUsualFullname)) },
    dependencies: manifest.get('dependencies').items.flatMap((item) => dependencyOf(item, folder)),
    reads: all.every(({ included }) => included.every(isSeen))
      ? {
          named: reading.flatMap(({ named }) => named),
          used: reading.flatMap(({ actions }) => actions.flatMap(({ uses }) => uses)),
        }
      : undefined,
  };
}

const startsWith = (path: ValuesPath, start: ValuesPath): boolean =>
  start.length <= path.length && start.every((key, index) => key === path[index] || key === '*' || path[index] === '*');

const isSetting = (field: Field): boolean =>
  field.node?.type === 'scalar' ? !field.empty && field.boolean !== false : field.children.some(isSetting);

export function noteUnreadKeys(values: Field, { reads, dependencies, name }: LocalChart, output: Output): void {
  // With no template that reads anything, the files are not all there.
  if (!reads || reads.named.length === 0) return;
  const reader = name ? `the chart ${name}` : 'the chart';
  const visit = (map: Field, path: ValuesPath, isAboutStorage: boolean): void => {
    if (reads.used.some((used) => startsWith(path, used))) return;
    const read = reads.named.flatMap((named) => (startsWith(named, path) && named[path.length]) || []);
    for (const at of map.children) {
      const isStorage = isStorageKey(at.name);
      if (path.length === 0 && (at.name === 'global' || dependencies.some(({ key }) => key === at.name))) continue;
      if (read.includes(at.name) || read.includes('*')) {
        visit(at, [...path, at.name], isAboutStorage || isStorage);
        continue;
      }
      output.covered.add(at.node);
      const key = isAboutStorage || isStorage ? keyMeant(at.name, read) : undefined;
      const isWorthAWord = isStorage || key !== undefined || (isAboutStorage && at.name === 'size');
      if (isWorthAWord && isSetting(at) && at.get('enabled').boolean !== false && !at.entry?.placeholder)
        output.ignoredKeys.push({ at, reader, meant: key === undefined ? undefined : { key } });
    }
  };
  visit(values, [], false);
}
