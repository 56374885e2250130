// The manifests that the suite converts, gathered into a few programs.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { globSync } from 'tinyglobby';
import { SourceFile } from '../../../server/src/model/source-file';
import { attempt } from '../../pulumi/support';
import { CORPUS, needsCorpus, readJsonLines } from '../../support/fixtures';
import { awkwardManifests } from './awkward';
import { deployedBatch } from './deployed';
import { objectsIn } from './expected';
import { telling } from './telling';

const here = (path) => fileURLToPath(new URL(path, import.meta.url));
const filesIn = (folder, pattern) =>
  globSync(pattern, { cwd: folder, absolute: true })
    .sort()
    .map((path) => readFileSync(path, 'utf8'));

const linked = readFileSync(here('../../pulumi/linked.yaml'), 'utf8');
const whole = readFileSync(here('../../pulumi/whole.yaml'), 'utf8').replaceAll('NAME', 'shop');
const cases = filesIn(here('../../pulumi/cases'), '*.yaml');
const accepted = readJsonLines(here('../../data/apiserver-1.34.jsonl'))
  .filter((each) => each.accepted)
  .map((each) => each.yaml);
const everyField = needsCorpus.skip ? [] : filesIn(`${CORPUS}/kubernetes-api`, '**/{core,storage}.*.yaml');

/** The corpus's files that a real server accepts, as far as they convert whole. The floors keep the converter from shrinking its own test. */
function corpusFiles() {
  const verdicts = readJsonLines(join(CORPUS, 'verdicts.jsonl')).filter(({ verdict }) => verdict === 'accepted');
  const texts = verdicts.map(({ file }) => readFileSync(join(CORPUS, file), 'utf8'));
  const converting = texts.filter((text) => attempt(text, { all: true }).ok);
  assert.ok(texts.length >= 240, `the corpus has only ${texts.length} accepted files`);
  assert.ok(converting.length >= texts.length * 0.95, `only ${converting.length} of ${texts.length} files convert`);
  return { texts: converting, summary: `${converting.length} of the corpus's ${texts.length} accepted files` };
}

export const corpus = needsCorpus.skip ? { texts: [], summary: needsCorpus.skip } : corpusFiles();

const DRIVER = 'CSIDriver disk.csi.example.com';
const LINKS = Object.entries({
  'VolumeAttachment csi-orders': [DRIVER, 'CSINode node-a', 'PersistentVolume orders-disk'],
  'PersistentVolumeClaim restored': ['StorageClass quick', 'VolumeAttributesClass gold', 'VolumeSnapshot last-night'],
  'VolumeSnapshot last-night': [
    'VolumeSnapshotClass kept',
    'PersistentVolumeClaim orders',
    'VolumeSnapshotContent last-night-content',
  ],
  'VolumeSnapshotContent last-night-content': [DRIVER],
  'VolumeSnapshotClass kept': [DRIVER],
  'PersistentVolumeClaim orders': ['PersistentVolume orders-disk'],
  'PersistentVolumeClaimPatch orders': ['PersistentVolumeClaim orders'],
  'PersistentVolume orders-disk': [DRIVER],
  'CSIStorageCapacity zone-a': ['StorageClass quick'],
  'StorageClass quick': [DRIVER],
  'VolumeAttributesClass gold': [DRIVER],
  'CSINode node-a': [DRIVER],
}).flatMap(([from, targets]) => targets.map((target) => `${from} -> ${target}`));

/** Renames each object whose kind and name an earlier one has, since one program cannot hold both. */
function distinct(texts) {
  const seen = new Set();
  return texts.map((original) => {
    let text = original;
    const file = new SourceFile(original, { everything: true });
    for (const object of objectsIn(file, { all: true }).toReversed()) {
      const field = [object.root.at('metadata.name'), object.root.at('metadata.generateName')].find(
        ({ node }) => node?.source,
      );
      const key = `${object.kind} ${field.node.source}`;
      const { start, end } = field.node.alias ?? field.node;
      const [from, to] = [start, end].map((offset) => file.toFileOffset(object.chunk, offset));
      if (seen.has(key)) text = `${text.slice(0, from)}copy-${seen.size}${text.slice(to)}`;
      seen.add(seen.has(key) ? seen.size : key);
    }
    return text;
  });
}

const awkward = awkwardManifests();
const small = [...cases, ...telling([...everyField, ...awkward])];
const BATCHES = [
  { label: 'all', texts: distinct([...awkward, ...cases, ...telling([...everyField, ...accepted])]), options: {} },
  { label: 'whole', texts: distinct([whole, ...corpus.texts]), options: { all: true } },
  // The stand-ins for Kotlin and C# have no patches of other kinds.
  { label: 'wholepatches', texts: [whole], options: { all: true, patch: true }, except: ['kotlin', 'csharp'] },
  { label: 'patches', texts: distinct(small), options: { patch: true } },
  { label: 'adopted', texts: [linked], options: { import: true }, dependencies: LINKS },
  { label: 'old', texts: distinct([...small, linked]), options: { sdk: 3, protect: false } },
  { label: 'oldpatches', texts: distinct([...cases, ...telling(everyField)]), options: { sdk: 3, patch: true } },
  // These two show that a program imports nothing that only some programs use.
  { label: 'oneclass', texts: cases.filter((text) => text.includes('per-claim')), options: {} },
  { label: 'onesnapshotclass', texts: cases.filter((text) => text.includes('kind: VolumeSnapshotClass')), options: {} },
];

/** Pulumi YAML has no generic resource under SDK 3, and no generic patch. The converter has to say so. */
function isBeyondYaml(text, options) {
  const { ok, messages } = attempt(text, { ...options, language: 'yaml' });
  if (!ok) assert.match(messages[0].message, /no generic way to (?:patch|declare)/);
  return !ok;
}

/** As the commands at the head of a program set it. Every secret is the word `hidden`. */
function configOf({ program }) {
  const commands = program.text.matchAll(/\$ pulumi config set (--secret )?(\S+) (?:(\S+) )?#/g);
  return Object.fromEntries(
    Array.from(commands, ([, secret, key, value]) => [`suite:${key}`, secret ? 'hidden' : value]),
  );
}

// The stand-ins for Kotlin and C# have no Release, and Go's takes minutes to compile.
const hasRelease = (language) =>
  language === 'go' ? Boolean(process.env.KUBESTOW_EFFORT) : !['kotlin', 'csharp'].includes(language);

/** The programs for one language. */
export function programsIn(language) {
  const batches = BATCHES.filter(({ except }) => !except?.includes(language)).map(({ texts, options, ...batch }) => {
    const isRefused = (text) =>
      language === 'yaml' && (options.patch || options.sdk === 3) && isBeyondYaml(text, options);
    const sources = (language === 'yaml' && options.all && options.patch ? texts[0].split(/^---\n/m) : texts)
      .filter((text) => !isRefused(text))
      .map((text, index) => ({ name: `${batch.label}-${index}.yaml`, text }));
    return { ...batch, sources, options };
  });
  return [...batches, deployedBatch(hasRelease(language))].map((batch) => {
    const { sources, options } = batch;
    const conversion = attempt(sources, { ...options, language, projectName: 'suite' });
    assert.ok(conversion.ok, `${batch.label}: ${JSON.stringify(conversion.messages[0])}`);
    return { ...batch, sdk: options.sdk ?? 4, conversion, config: configOf(conversion) };
  });
}
