// Runs the command, and writes the code that V8 compiled for it to the file that CACHE names.
const { renameSync, writeFileSync } = module.require('node:fs');
// V8 would refuse code that was saved under other flags than those at its start.
module.require('node:v8').setFlagsFromString = () => undefined;
const script = module.require('../../dist/kubestow.js');

process.on('exit', () => {
  if (!script.createCachedData) return;
  writeFileSync(`${process.env.CACHE}.${process.pid}`, script.createCachedData());
  renameSync(`${process.env.CACHE}.${process.pid}`, process.env.CACHE);
});
