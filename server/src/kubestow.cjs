#!/usr/bin/env node
// Starts the smallest bundle that has the command, without compiling it again.
const [command, transport] = process.argv.slice(2);
const name = command === 'lsp' && transport === '--stdio' ? 'server' : command === 'check' ? 'check' : 'cli';
const path = `${__dirname}/${name}.js`;

if (module.constructor.enableCompileCache) {
  module.constructor.enableCompileCache();
  module.require(path);
} else {
  // Node 20 keeps no compiled code by itself, so the build leaves some. V8 ignores that of another version.
  const { existsSync, readFileSync } = module.require('node:fs');
  const cachedData = existsSync(`${path}.cache`) ? readFileSync(`${path}.cache`) : undefined;
  const source = `(function (require, __filename, __dirname) {${readFileSync(path, 'utf8')}\n})`;
  module.exports = new (module.require('node:vm').Script)(source, { filename: path, cachedData });
  module.exports.runInThisContext()(require, path, __dirname);
}
