// The Markdown in the VSIX: the extension's page, its changelog and the manual, each with only links that work there.
import { readFileSync } from 'node:fs';
import { posix } from 'node:path';
import { globSync } from 'tinyglobby';

const FOR_CONTRIBUTORS = ['docs/architecture.md', 'docs/testing.md'];

/** Matches `[Rules](rules.md#tiny-size)`, and no link to the web or within the page. */
const RELATIVE_LINK = /\[([^\]]+)\]\((?!https?:|#)([^)#]+)[^)]*\)/g;

const read = (path) => readFileSync(path, 'utf8');

/** A link to a file that is not in `shipped` becomes its text. */
function withLinksTo(shipped, path, markdown) {
  return markdown.replace(RELATIVE_LINK, (link, label, target) =>
    shipped.includes(posix.join(posix.dirname(path), target)) ? link : label,
  );
}

/** The README's table of pages, without the rows of those that stay behind, and then the pages that it leaves out. */
function manualIndex(pages) {
  const rows = read('README.md')
    .split('\n')
    .filter((line) => line.startsWith('| [') && pages.some((page) => line.includes(`](${page})`)))
    .map((line) => line.replaceAll('](docs/', ']('));
  const others = pages
    .map((page) => ({ name: posix.basename(page), title: read(page).split('\n')[0].replace('# ', '') }))
    .filter(({ name }) => !rows.some((row) => row.includes(`](${name})`)))
    .map(({ name, title }) => `| [${title}](${name}) | |`);
  return ['# Kubestow manual', '', '| Page | Subject |', '| --- | --- |', ...rows, ...others, ''].join('\n');
}

function settingsTable({ contributes }) {
  const rows = Object.entries(contributes.configuration.properties).map(([name, setting]) => {
    const text = (setting.markdownDescription ?? setting.description).replaceAll('|', '\\|').replaceAll('\n', ' ');
    const value = setting.default === '' ? 'empty' : `\`${JSON.stringify(setting.default).replaceAll('"', '')}\``;
    return `| \`${name}\` | ${value} | ${text} |`;
  });
  return ['| Setting | Default | Meaning |', '| --- | --- | --- |', ...rows].join('\n');
}

/** The text of each page, by its path in the VSIX. `otherFiles` are the paths of all else that ships. */
export function shippedPages(manifest, otherFiles) {
  const manual = globSync('docs/*.md', { ignore: FOR_CONTRIBUTORS });
  const shipped = [...manual, ...otherFiles];
  const page = read('client/README.md').replace('<!-- The table of settings is added from package.json. -->', () =>
    settingsTable(manifest),
  );
  return new Map([
    // VS Code shows these two in tabs that resolve no relative address.
    ['README.md', withLinksTo([], 'README.md', page)],
    ['CHANGELOG.md', withLinksTo([], 'CHANGELOG.md', read('CHANGELOG.md'))],
    ['docs/index.md', manualIndex(manual)],
    ...manual.map((path) => [path, withLinksTo(shipped, path, read(path))]),
  ]);
}
