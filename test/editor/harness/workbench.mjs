// Drives the installed VSIX as a user would: by keyboard and mouse, in a clean profile.
import { join } from 'node:path';
import { installInCodeServer, startCodeServer, usesCodeServer } from './code-server.mjs';
import { createProfile } from './profile.mjs';

export const needsWorkbench = {
  skip: !usesCodeServer && 'this drives code-server through chromium: set KUBESTOW_EDITOR=code-server',
};

/**
 * `files` fill the project folder, and the first is opened. `beside` lists other VSIX files to install.
 * `trust: true` leaves workspace trust on. Call `close` when done.
 */
export async function openWorkbench({ files, settings, beside = [], ...options }) {
  const { profile, folder, vsix } = createProfile({ files, settings });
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

    /** Lines and columns count from 1. */
    async goTo(line, column = 1) {
      await page.keyboard.press('Control+g');
      await input.fill(`:${line}:${column}`);
      await page.keyboard.press('Enter');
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
  } catch (error) {
    await stop();
    throw error;
  }
  return workbench;
}
