#!/usr/bin/env node
// The server has a bundle of its own, so that an editor never waits for the command line's libraries.
// From Node 22 on, this saves compiling the bundle at every start.
module.require('node:module').enableCompileCache?.();
const [command, transport] = process.argv.slice(2);
module.require(command === 'lsp' && transport === '--stdio' ? './server.js' : './cli.js');
