// Go programs, and Pulumi YAML, whose interpreter is a Go library.
import assert from 'node:assert/strict';
import { join } from 'node:path';
import { sdkClasses } from '../support/listing';
import { underMocks } from '../support/monitor';
import { readOwn, run, SDKS_DIRECTORY, writeFiles } from '../support/programs';
import { assertPrettier } from './typescript';

const env = {
  GOCACHE: process.env.GOCACHE ?? join(SDKS_DIRECTORY, 'go/build'),
  GOMODCACHE: process.env.GOMODCACHE ?? join(SDKS_DIRECTORY, 'go/modules'),
  GOFLAGS: '-modcacherw -buildvcs=false',
};

/** Builds each of `mains`, by name, into `root`/bin, with the dependencies that go/`module` pins. */
function build(root, module, mains) {
  const cwd = join(root, 'module');
  writeFiles(
    cwd,
    ['go.mod', 'go.sum'].map((path) => ({ path, text: readOwn(`go/${module}/${path}`) })),
  );
  writeFiles(
    cwd,
    Object.entries(mains).map(([name, text]) => ({ path: `${name}/main.go`, text })),
  );
  // Optimising the SDKs would take minutes.
  const flags = ['-gcflags=all=-N -l -dwarf=false', '-ldflags=-s -w', '-o', join(root, 'bin/')];
  return run('go', ['build', ...flags, './...'], { cwd, env });
}

export async function go(programs, root) {
  assert.equal(await run('gofmt', ['-d', '-s', ...programs.map(({ path }) => path)]), '');
  await build(
    root,
    'programs',
    Object.fromEntries(programs.map(({ label, conversion }) => [label, conversion.program.text])),
  );
  return ({ label }) => underMocks((env) => run(join(root, 'bin', label), [], { env }));
}

/** The provider's schema, as far as storage goes. The interpreter checks a program's types against it. */
function providerSchema(version) {
  const { resources, types } = sdkClasses(version);
  const tokenOf = (key) => `kubernetes:${key.replace('storage/', 'storage.k8s.io/')}`;
  const any = { $ref: 'pulumi.json#/Any' };
  const typeOf = ({ element, type, isList, isMap }) => {
    const inner = type ? { $ref: `#/types/${tokenOf(element).replace('/', '%2F')}` } : { type: element };
    return isList ? { type: 'array', items: inner } : isMap ? { type: 'object', additionalProperties: inner } : inner;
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
    types: Object.fromEntries(
      types.map((type) => [
        tokenOf(type.key),
        { type: 'object', properties: propertiesOf(type), required: requiredOf(type) },
      ]),
    ),
    resources: {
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
  await build(root, 'yaml', { interpreter: readOwn('go/yaml/main.go') });
  return ({ folder: cwd, sdk }) => {
    writeFiles(cwd, [{ path: 'schema.json', text: JSON.stringify(providerSchema(sdk === 4 ? '4.32.0' : '3.30.2')) }]);
    return underMocks((env) => run(join(root, 'bin/interpreter'), [], { cwd, env }));
  };
}
