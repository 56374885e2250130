// Go programs, and Pulumi YAML, whose interpreter is a Go library.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { engineModule, GO_BUILD, GO_ENVIRONMENT, providerSchemaPath } from '../../../scripts/lib/pulumi-engine.mjs';
import { sdkClasses } from '../support/listing';
import { underMocks } from '../support/monitor';
import { readOwn, run, writeFiles } from '../support/programs';
import { assertPrettier } from './typescript';

/** Builds each of `mains`, by name, into `root`/bin, with the dependencies that `pins` gives as go.mod and go.sum. */
function build(root, pins, mains) {
  const cwd = join(root, 'module');
  writeFiles(cwd, [
    ...['go.mod', 'go.sum'].map((path) => ({ path, text: pins(path) })),
    ...Object.entries(mains).map(([name, text]) => ({ path: `${name}/main.go`, text })),
  ]);
  return run('go', [...GO_BUILD, '-ldflags=-s -w', '-o', join(root, 'bin/'), './...'], { cwd, env: GO_ENVIRONMENT });
}

export async function go(programs, root) {
  assert.equal(await run('gofmt', ['-d', '-s', ...programs.map(({ path }) => path)]), '');
  await build(
    root,
    (path) => readOwn(`go/programs/${path}`),
    Object.fromEntries(programs.map(({ label, conversion }) => [label, conversion.program.text])),
  );
  return ({ label, config }) => underMocks((env) => run(join(root, 'bin', label), [], { env }), config);
}

/** The interpreter checks a program's types against this. Storage comes from the listing, which is newer than `real`. */
function providerSchema(version, real = { types: {}, resources: {} }) {
  const { resources, types } = sdkClasses(version);
  const tokenOf = (key) => `kubernetes:${key.replace('storage/', 'storage.k8s.io/')}`;
  const any = { $ref: 'pulumi.json#/Any' };
  const typeOf = ({ element, type, isList, isMap }) => {
    const inner = type ? { $ref: `#/types/${tokenOf(element).replace('/', '%2F')}` } : { type: element };
    if (isList) return { type: 'array', items: inner };
    return isMap ? { type: 'object', additionalProperties: inner } : inner;
  };
  const propertiesOf = ({ properties }) =>
    Object.fromEntries(properties.map((property) => [property.name, typeOf(property)]));
  const requiredOf = ({ properties }) => properties.filter(({ required }) => required).map(({ name }) => name);
  // The interpreter fills these in, taking them from the outputs.
  const constantsOf = ({ apiVersion, kind }) => ({
    apiVersion: { type: 'string', const: apiVersion },
    kind: { type: 'string', const: kind },
  });
  const resourceOf = (resource) => ({
    inputProperties: { ...propertiesOf(resource), ...constantsOf(resource) },
    requiredInputs: requiredOf(resource),
    properties: { ...constantsOf(resource), ...(resource.status ? { status: any } : {}) },
  });
  const configGroup = {
    'kubernetes:yaml/v2:ConfigGroup': { isComponent: true, inputProperties: { objs: { type: 'array', items: any } } },
  };
  return {
    name: 'kubernetes',
    version,
    types: {
      ...real.types,
      ...Object.fromEntries(
        types.map((type) => [
          tokenOf(type.key),
          { type: 'object', properties: propertiesOf(type), required: requiredOf(type) },
        ]),
      ),
    },
    resources: {
      ...real.resources,
      ...Object.fromEntries(resources.map((resource) => [resource.token, resourceOf(resource)])),
      ...(version < '4' ? {} : configGroup),
    },
  };
}

export async function yaml(programs, root) {
  // Prettier takes the question mark off a long key, and the file is then no YAML.
  const copies = programs.map(({ label, conversion }) => ({
    path: `layout/${label}.yaml`,
    text: conversion.program.text.replace(/^ *\? .*\n *:.*\n/gm, ''),
  }));
  await assertPrettier(writeFiles(root, copies));
  // With the engine's versions, the two builds share Go's cache.
  await build(root, (path) => readFileSync(join(engineModule(), path), 'utf8'), {
    interpreter: readOwn('go/yaml/main.go'),
  });
  const real = JSON.parse(readFileSync(providerSchemaPath(), 'utf8'), (key, value) =>
    key === 'language' || (key === 'description' && typeof value === 'string') ? undefined : value,
  );
  return ({ folder: cwd, sdk, options, config }) => {
    const schema = providerSchema(sdk === 4 ? '4.32.0' : '3.30.2', options.all ? real : undefined);
    writeFiles(cwd, [{ path: 'schema.json', text: JSON.stringify(schema) }]);
    return underMocks((env) => run(join(root, 'bin/interpreter'), [], { cwd, env }), config);
  };
}
