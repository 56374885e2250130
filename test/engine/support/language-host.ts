// A stand-in for Pulumi's language hosts. The engine attaches to it with --client, and it starts the program as a host would.
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { programEnvironment } from '../../sdks/support/monitor';
import { nodeEnvironment } from '../../sdks/support/programs';

/** `start` gets the environment of a program, and runs it. Resolves to the host's address and a way to stop it. */
export async function startLanguageHost(start) {
  const load = createRequire(join(await nodeEnvironment(), 'node_modules/@pulumi/pulumi/package.json'));
  const grpc = load('@grpc/grpc-js');
  const { GetRequiredPluginsResponse, RunResponse } = load('./proto/language_pb');
  const { PluginInfo } = load('./proto/plugin_pb');
  const server = new grpc.Server();
  server.addService(load('./proto/language_grpc_pb').LanguageRuntimeService, {
    getPluginInfo: (_, reply) => reply(null, new PluginInfo()),
    getRequiredPlugins: (_, reply) => reply(null, new GetRequiredPluginsResponse()),
    run({ request }, reply) {
      const settings = {
        MONITOR: request.getMonitorAddress(),
        PROJECT: request.getProject(),
        STACK: request.getStack(),
        DRY_RUN: String(request.getDryrun()),
        CONFIG: JSON.stringify(Object.fromEntries(request.getConfigMap().toArray())),
      };
      // The engine's own address comes as the first argument.
      start(programEnvironment({ ...settings, ENGINE: request.getArgsList()[0] })).then(
        () => reply(null, new RunResponse()),
        (error) => reply(null, new RunResponse().setError(error.message)),
      );
    },
  });
  const port = await promisify(server.bindAsync.bind(server))('127.0.0.1:0', grpc.ServerCredentials.createInsecure());
  return { address: `127.0.0.1:${port}`, stop: () => server.forceShutdown() };
}
