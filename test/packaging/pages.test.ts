import assert from 'node:assert/strict';
import { existsSync, readFileSync } from 'node:fs';
import { posix } from 'node:path';
import { test } from 'node:test';
import { globSync } from 'tinyglobby';
import { shippedPages } from '../../scripts/lib/shipped-pages.mjs';

const manifest = JSON.parse(readFileSync('package.json', 'utf8'));
const { commands, configuration, menus, walkthroughs } = manifest.contributes;
const pictures = globSync('docs/pictures/*.png');
const pages = shippedPages(manifest, pictures);
const linksIn = (markdown) => Array.from(markdown.matchAll(/\]\((?!https:|#)([^)#]+)/g), ([, target]) => target);

test("the extension's page names each command of the palette and each setting, and no build step", () => {
  const page = pages.get('README.md');
  const hidden = (menus.commandPalette ?? []).filter(({ when }) => when === 'false').map(({ command }) => command);
  const titles = commands.filter(({ command }) => !hidden.includes(command)).map(({ title }) => title);
  assert.deepEqual(
    titles.filter((title) => !page.includes(`| ${title} `)),
    [],
    'Add a row for each to client/README.md.',
  );
  for (const name of Object.keys(configuration.properties)) assert.ok(page.includes(`\`${name}\``), name);
  assert.doesNotMatch(page, /\bnpm\b/);
});

test('the changelog starts with this version', () =>
  assert.equal(/^## (.*)/m.exec(pages.get('CHANGELOG.md'))[1], manifest.version));

test("the manual's index leads to each of its pages", () => {
  const manual = [...pages.keys()].filter((path) => path.startsWith('docs/') && path !== 'docs/index.md');
  const listed = linksIn(pages.get('docs/index.md')).map((name) => `docs/${name}`);
  assert.deepEqual(listed.sort(), manual.sort());
});

test('no page of the manual links to a file that is missing from the repository', () => {
  for (const path of globSync('docs/*.md'))
    for (const target of linksIn(readFileSync(path, 'utf8')))
      assert.ok(existsSync(posix.join('docs', target)), `${path}: ${target}`);
});

test('each step of the walkthrough has a picture that ships', () => {
  for (const { media } of walkthroughs[0].steps) {
    const [picture] = linksIn(readFileSync(media.markdown, 'utf8'));
    assert.ok(pictures.includes(posix.join(posix.dirname(media.markdown), picture)), media.markdown);
  }
});
