import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import otherKinds from '../../schemas/sdk-kinds.json';
import { convert } from '../../server/src/pulumi/convert';
import { formatPulumiMessage, Service } from '../../server/src/service';

export const readFixture = (path) => readFileSync(new URL(path, import.meta.url), 'utf8');

const uriOf = (name) => `file:///project/${name}`;

/** `input` is one file's text, or a list of `{ name, text, selections, found }`. `folders` names those that hold them, and `beside` has more files by name. */
export function attempt(input, { folders = [], beside = {}, ...options } = {}) {
  const files = typeof input === 'string' ? [{ name: 'in.yaml', text: input }] : input;
  const service = new Service();
  service.apply(
    [...files, ...Object.entries(beside).map(([name, text]) => ({ name, text }))].map(({ name, text }) => ({
      uri: uriOf(name),
      text,
    })),
    ['file:///project'],
  );
  const sources = files.map((file) => ({ ...file, file: service.view(uriOf(file.name)) }));
  return convert(
    { sources, folders: folders.map(uriOf) },
    { language: 'typescript', ...options },
    options.all ? otherKinds : undefined,
  );
}

/** `code` is the program, and `log` the messages as the command line prints them. `said` is that without the errors of `check`, which most fixtures have, being minimal. */
export function converted(input, options = {}) {
  const conversion = attempt(input, options);
  const lines = conversion.messages.flatMap(formatPulumiMessage);
  assert.ok(conversion.ok, lines.join('\n'));
  const said = lines.filter((line) => !/\([a-z-]+\)$|kubestow check finds/.test(line)).join('\n');
  return { ...conversion, code: conversion.program.text, said, log: lines.join('\n') };
}

export const codeIn = (language, input, options = {}) => converted(input, { ...options, language }).code;

/** The messages of a conversion that has to fail. */
export function refused(input, options = {}) {
  const conversion = attempt(input, options);
  assert.equal(conversion.ok, false, 'it converted');
  assert.equal(conversion.program, undefined);
  return conversion.messages.flatMap(formatPulumiMessage).join('\n');
}

/** Runs the TypeScript program against a recorder. Each resource has `type`, `name`, `inputs` and `options`. A config value reads like `<require SIZE>`. */
export function resourcesOf(input, options = {}) {
  const resources = [];
  const recorder = (path) =>
    new Proxy(function () {}, {
      get: (_, key) => recorder([...path, key]),
      construct: (_, [name, inputs, settings = {}]) =>
        resources[resources.push({ type: path.join('.'), name, inputs, options: settings }) - 1],
    });
  const config = new Proxy({}, { get: (_, getter) => (key) => `<${getter} ${key}>` });
  const pulumi = {
    Config: function () {
      return config;
    },
    interpolate: (raw, ...values) => String.raw({ raw }, ...values),
    CustomResource: Object,
  };
  const code = codeIn('typescript', input, options).replace(/^import .*$|^export const [^;]*;/gm, '');
  new Function('k8s', 'pulumi', code)(recorder([]), pulumi);
  return resources;
}

export const claim = (name, spec = '', metadata = '') =>
  `apiVersion: v1\nkind: PersistentVolumeClaim\nmetadata:\n  name: ${name}\n${metadata}spec:\n  accessModes: [ReadWriteOnce]\n${spec}`;

export const storageClass = (name, rest = '') =>
  `apiVersion: storage.k8s.io/v1\nkind: StorageClass\nmetadata:\n  name: ${name}\nprovisioner: p\n${rest}`;

export { documents } from '../support/storage';
