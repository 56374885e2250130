// The benchmark loads this into a command, which then tells its peak memory in KiB on a stream of its own.
process.on('exit', () => module.require('node:fs').writeSync(3, String(process.resourceUsage().maxRSS)));
