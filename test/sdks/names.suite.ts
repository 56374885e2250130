// The members of other kinds are named by rule. Here every one of them is looked up in the real SDKs that have names of their own.
import assert from 'node:assert/strict';
import { join } from 'node:path';
import { test } from 'node:test';
import table from '../../schemas/sdk-kinds.json';
import { javaMember } from '../../server/src/pulumi/print/jvm';
import { pythonMember } from '../../server/src/pulumi/print/python';
import { Sdk } from '../../server/src/pulumi/sdk';
import { folderWith } from '../support/cli';
import { javaClassPath } from './languages/java';
import { pythonEnvironment } from './languages/python';
import { run } from './support/programs';

/** Each class and its Patch twin, with the fields that the converter may write. */
function classesOf(release) {
  const sdk = new Sdk(release, table);
  const twins = (key) => [key, `${key}Patch`];
  const resources = Object.entries(table.resources).flatMap(([key, { apiVersion }]) =>
    twins(key.split(':')[1]).map((name) => ({ isResource: true, ...sdk.resource(apiVersion, name) })),
  );
  const types = Object.keys(table.types)
    .flatMap(twins)
    .map((key) => ({ isResource: false, ...sdk.type(key) }));
  const classes = [...resources, ...types].flatMap(({ isResource, type, fields }) =>
    type
      ? { ...type, isResource, fields: [...fields].filter(([, { shape }]) => shape !== 'json').map(([name]) => name) }
      : [],
  );
  assert.ok(classes.length > 800);
  return classes;
}

const PYTHON = `
import inspect, json, pulumi_kubernetes as k8s
for group, version, name, is_resource, members in json.load(open("classes.json")):
    module = getattr(getattr(k8s, group), version)
    method = getattr(module, name)._internal_init if is_resource else getattr(module, name + "Args").__init__
    known = inspect.signature(method).parameters
    for member in set(members) - set(known):
        print(group, version, name, member)`;

test('the Python SDK has every class and member', async (t) => {
  const rows = classesOf('4.32.0').map(({ group, version, name, isResource, fields }) => [
    group,
    version,
    name,
    isResource,
    fields.map(pythonMember),
  ]);
  const cwd = folderWith(t, { 'classes.json': JSON.stringify(rows) });
  assert.equal(await run(join(await pythonEnvironment(4), 'bin/python'), ['-c', PYTHON], { cwd }), '');
});

test('the Java SDK has every builder and method', async () => {
  const classes = classesOf('3.30.2');
  const builderOf = ({ group, version, name, isResource }) =>
    `com.pulumi.kubernetes.${group}.${version}${isResource ? '' : '.inputs'}.${name}Args$Builder`;
  const listing = await run('javap', ['-cp', await javaClassPath('3.30.2'), ...classes.map(builderOf)]);
  const methods = new Set(listing.match(/\S+ \w+(?=\()/g));
  const missing = classes
    .flatMap((each) => each.fields.map((field) => `${builderOf(each)} ${javaMember(field)}`))
    .filter((method) => !methods.has(method));
  assert.deepEqual(missing, []);
});
