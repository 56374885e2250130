#!/usr/bin/env node
// The server has a bundle of its own, which the extension starts too.
const [command, transport] = process.argv.slice(2);
module.require(command === 'lsp' && transport === '--stdio' ? './server.js' : './cli.js');
