// Drives the installed VSIX as a user would: by keyboard and mouse, in a clean profile.
import { join } from 'node:path';
import { installInCodeServer, startCodeServer, usesCodeServer } from './code-server.mjs';
import { createProfile } from './profile.mjs';

export const needsWorkbench = {
  skip: !usesCodeServer && 'this drives code-server through chromium: set KUBESTOW_EDITOR=code-server',
};

/**
 * `files` fill the project folder, and the first is opened. `beside` lists other VSIX files to install.
 * `prepare` is given that folder first. `trust: true` leaves workspace trust on. Call `close` when done.
 */
export async function openWorkbench({ files, settings, beside = [], prepare, ...options }) {
  const { profile, folder, vsix } = createProfile({ files, settings });
  prepare?.(folder);
  for (const extension of [vsix, ...beside]) installInCodeServer(profile, extension);
  const { page, load, stop } = await startCodeServer(profile, options);
  const input = page.locator('.quick-input-widget input');

  /** Types into the open picker and takes the row that shows `label`. */
  async function pick(label, typed = label) {
    await input.fill(typed);
    await page.locator('.quick-input-list .monaco-list-row', { hasText: label }).first().click();
  }

  const workbench = {
    page,
    folder,
    pick,
    close: stop,

    /** A step that fails leaves a screenshot, where KUBESTOW_PICTURES names a folder. */
    step: (t, name, run) =>
      t.test(name, () =>
        run().catch(async (error) => {
          await workbench.photograph(`failed-${name.replace(/\W+/g, '-')}`);
          throw error;
        }),
      ),

    /** Runs a command from the palette, by its title. */
    async command(title) {
      await page.keyboard.press('F1');
      await pick(title, `>${title}`);
    },

    async openFile(path) {
      await page.keyboard.press('F1');
      await pick(path.split('/').at(-1), path);
      await page.locator(`.monaco-editor[data-uri$="${path}"] .view-line`).first().waitFor();
    },

    /** Pastes the whole of the focused editor into a new file, and waits until that shows `text`. */
    async copyToUntitled(text) {
      const line = '.monaco-editor[data-uri^="untitled"] .view-line';
      await page.keyboard.press('Control+a');
      await page.keyboard.press('Control+c');
      await workbench.command('File: New Untitled Text File');
      await page.locator(line).first().click({ force: true });
      await page.keyboard.press('Control+v');
      await page.locator(line, { hasText: text }).waitFor();
    },

    async saveAs(path) {
      await workbench.command('File: Save As');
      await page.locator('.quick-input-widget .quick-input-title', { hasText: 'Save As' }).waitFor();
      await page.locator('.quick-input-list .monaco-list-row').first().waitFor();
      // The picker takes no answer while it checks the path.
      await input.fill(`${folder}/`);
      await input.pressSequentially(path, { delay: 40 });
      await page.locator('.quick-input-progress.active').waitFor({ state: 'hidden' });
      await page.keyboard.press('Enter');
    },

    /** Lines and columns count from 1. */
    async goTo(line, column = 1) {
      await page.keyboard.press('Control+g');
      await input.fill(`:${line}:${column}`);
      await page.keyboard.press('Enter');
    },

    /** The rows of the Problems view that hold `text`. */
    problem: (text) => page.locator('.markers-panel .monaco-list-row', { hasText: text }),

    /** Whether the language server runs in the page, as it does for a web extension. */
    async hasServerWorker() {
      // VS Code has short-lived workers of its own, which may end before they answer.
      const names = await Promise.all(page.workers().map((worker) => worker.evaluate('self.name').catch(() => '')));
      return names.some((name) => name.includes('Kubestow'));
    },

    async setTheme(theme) {
      await workbench.command('Preferences: Color Theme');
      await pick(theme);
    },

    cursorReaches: (line) => page.locator('.statusbar-item', { hasText: `Ln ${line},` }).waitFor(),

    /** Saves a screenshot where KUBESTOW_PICTURES names a folder. */
    async photograph(name) {
      if (process.env.KUBESTOW_PICTURES)
        await page.screenshot({ path: join(process.env.KUBESTOW_PICTURES, `${name}.png`) });
    },

    /** The page inside the webview that is showing. */
    webview: () => page.frameLocator('iframe.webview.ready').last().frameLocator('#active-frame'),
  };

  try {
    await load(folder, { openFile: join(folder, Object.keys(files)[0]) });
    await page.locator('.monaco-editor .view-line').first().waitFor();
    // A window that is told to open a file does not bring back its editors when it is reloaded.
    const address = new URL(page.url());
    address.searchParams.set('payload', JSON.stringify([['skipWelcome', 'true']]));
    await page.evaluate(`history.replaceState(null, '', ${JSON.stringify(address)})`);
  } catch (error) {
    await stop();
    throw error;
  }
  return workbench;
}
