// Loaded before the command: presses Ctrl-C for the user as the project's second file is opened.
import { promises } from 'node:fs';

const { open } = promises;
let opened = 0;
promises.open = async (path, flags) => {
  if (flags === 'wx' && ++opened === 2) {
    const delivered = new Promise((resolve) => process.once('SIGINT', resolve));
    const alive = setInterval(() => undefined, 1000);
    process.kill(process.pid, 'SIGINT');
    await delivered.finally(() => clearInterval(alive));
  }
  return open(path, flags);
};
