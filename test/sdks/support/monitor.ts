// Pulumi's mock monitor, served over gRPC on the loopback address. A program in any language then runs unchanged,
// and its options can be read off the wire, which the SDKs' in-process mocks do not all show.
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { STATUSES } from './expected';
import { nodeEnvironment } from './programs';

const mocks = {
  newResource({ type, name }) {
    const status =
      STATUSES[
        type
          .split(':')
          .at(-1)
          .replace(/Patch$/, '')
      ];
    return { id: name, state: status ? { status } : {} };
  },
  call: ({ inputs }) => inputs,
};

const registration = (request, urn) => ({
  urn,
  type: request.getType(),
  name: request.getName(),
  inputs: request.getObject().toJavaScript(),
  protect: request.getProtect(),
  importId: request.getImportid(),
  retainOnDelete: request.getRetainondelete(),
  ignoreChanges: request.getIgnorechangesList(),
  aliases: [
    ...request.getAliasurnsList(),
    ...request.getAliasesList().map((alias) => alias.getUrn() || alias.getSpec().getName()),
  ].map((urn) => urn.split('::').at(-1)),
  dependsOn: request.getDependenciesList(),
});

/** The variables from which the SDKs read their settings. */
export const programEnvironment = (settings) =>
  Object.fromEntries(
    Object.entries({ PARALLEL: '16', ...settings }).flatMap(([key, value]) => [
      [`PULUMI_${key}`, value],
      [`PULUMI_NODEJS_${key}`, value],
    ]),
  );

/** Calls `start` with the environment that the Pulumi CLI would give a program. Resolves to what the program registered. */
export async function underMocks(start, config) {
  const load = createRequire(join(await nodeEnvironment(), 'node_modules/@pulumi/pulumi/package.json'));
  const grpc = load('@grpc/grpc-js');
  const { Empty } = load('google-protobuf/google/protobuf/empty_pb');
  const { SupportsFeatureResponse } = load('./proto/resource_pb');
  const { GetRootResourceResponse, LogSeverity, SetRootResourceResponse } = load('./proto/engine_pb');
  const monitor = new (load('./runtime/mocks').MockMonitor)(mocks);
  const recorded = { resources: [], outputs: {} };
  const errors = [];
  let rootUrn = '';

  const server = new grpc.Server({ 'grpc.max_receive_message_length': -1 });
  server.addService(load('./proto/resource_grpc_pb').ResourceMonitorService, {
    supportsFeature: ({ request }, reply) =>
      reply(
        null,
        new SupportsFeatureResponse().setHassupport(['secrets', 'resourceReferences'].includes(request.getId())),
      ),
    registerResource({ request }, reply) {
      monitor.registerResource(request, (error, response) => {
        if (response && request.getType().startsWith('kubernetes:'))
          recorded.resources.push(registration(request, response.getUrn()));
        reply(error, response);
      });
    },
    registerResourceOutputs({ request }, reply) {
      Object.assign(recorded.outputs, request.getOutputs()?.toJavaScript());
      reply(null, new Empty());
    },
  });
  server.addService(load('./proto/engine_grpc_pb').EngineService, {
    // Only the Java SDK calls these two.
    setRootResource({ request }, reply) {
      rootUrn = request.getUrn();
      reply(null, new SetRootResourceResponse());
    },
    getRootResource: (_, reply) => reply(null, new GetRootResourceResponse().setUrn(rootUrn)),
    log({ request }, reply) {
      if (request.getSeverity() === LogSeverity.ERROR) errors.push(request.getMessage());
      reply(null, new Empty());
    },
  });

  const address = `127.0.0.1:${await promisify(server.bindAsync.bind(server))('127.0.0.1:0', grpc.ServerCredentials.createInsecure())}`;
  const env = programEnvironment({
    MONITOR: address,
    ENGINE: address,
    PROJECT: 'suite',
    STACK: 'test',
    DRY_RUN: 'false',
    CONFIG: JSON.stringify(config),
  });
  try {
    await start(env).catch((error) => errors.push(error.message));
  } finally {
    server.forceShutdown();
  }
  if (errors.length > 0) throw new Error(errors.slice(0, 3).concat(errors.slice(3).slice(-1)).join('\n'));
  return recorded;
}
