// Types as a person does: a few letters, Enter to accept, Enter for the next line.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { eventually } from '../../support/waiting';

const comesSoon = (locator) =>
  locator.waitFor({ timeout: 2000 }).then(
    () => true,
    () => false,
  );

/** `files` are those that the workbench was opened with. */
export function typingIn(workbench, files = {}) {
  const { page } = workbench;
  const { keyboard } = page;
  const list = page.locator('.suggest-widget.visible');
  const labels = list.locator('.monaco-list-row .label-name');
  const focused = (label) => list.locator('.monaco-list-row.focused .label-name').getByText(label, { exact: true });
  const type = (text) => keyboard.type(text, { delay: 40 });

  /** Presses `keys` until `locator` shows, since a server that is still starting has no answer. */
  const pressUntil = (keys, locator) =>
    eventually(async () => {
      for (const key of ['Escape', ...keys]) await keyboard.press(key);
      return comesSoon(locator);
    });

  return {
    list,
    labels,
    focused,
    type,

    async accept(typed, label) {
      await type(typed);
      await focused(label).waitFor();
      await keyboard.press('Enter');
    },

    async atEndOf(path) {
      await workbench.openFile(path);
      await keyboard.press('Control+End');
    },

    /** Opens the list of suggestions, until it has `label`. */
    suggest: (label) => pressUntil(['Control+Space'], labels.getByText(label, { exact: true }).first()),

    /** The text of the hover at a place, once it holds `words`. */
    async hover(line, column, words) {
      const shown = page.locator('.monaco-editor .monaco-hover:visible', { hasText: words });
      await workbench.goTo(line, column);
      await pressUntil(['Control+k', 'Control+i'], shown);
      return shown.innerText();
    },

    /** Takes the first quick fix at the cursor, once its title holds `words`. */
    async quickFix(words) {
      const row = page.locator('.action-widget .monaco-list-row.focused', { hasText: words });
      await pressUntil(['Control+.'], row);
      await keyboard.press('Enter');
    },

    /** Saves the open file, and gives what was added at its end, or else all of it. */
    async added(path) {
      await keyboard.press('Control+s');
      // The file is empty for a moment while it is written.
      const saved = await eventually(() => {
        const text = readFileSync(join(workbench.folder, path), 'utf8');
        return text !== files[path] && text;
      });
      return saved.replace(files[path], '');
    },
  };
}
