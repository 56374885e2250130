import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { formatPulumiMessage } from '../../server/src/pulumi';
import { convert } from '../../server/src/pulumi/convert';

export const readFixture = (path) => readFileSync(new URL(path, import.meta.url), 'utf8');

const attempt = (input, options) =>
  convert(typeof input === 'string' ? [{ name: 'in.yaml', text: input }] : input, {
    language: 'typescript',
    ...options,
  });

/** `input` is one file's text, or a list of sources. `code` is the program, and `said` the messages as the command line prints them. */
export function converted(input, options = {}) {
  const conversion = attempt(input, options);
  const said = conversion.messages.map(formatPulumiMessage).join('\n');
  assert.ok(conversion.ok, said);
  return { ...conversion, code: conversion.program.text, said };
}

export const codeIn = (language, input, options = {}) => converted(input, { ...options, language }).code;

/** The messages of a conversion that has to fail. */
export function refused(input, options = {}) {
  const conversion = attempt(input, options);
  assert.equal(conversion.ok, false, 'it converted');
  assert.equal(conversion.program, undefined);
  return conversion.messages.map(formatPulumiMessage).join('\n');
}

/** Runs the TypeScript program against a recorder. Each resource has `type`, `name`, `inputs` and `options`. */
export function resourcesOf(input, options = {}) {
  const resources = [];
  const recorder = (path) =>
    new Proxy(function () {}, {
      get: (_, key) => recorder([...path, key]),
      construct: (_, [name, inputs, settings = {}]) =>
        resources[resources.push({ type: path.join('.'), name, inputs, options: settings }) - 1],
    });
  new Function('k8s', codeIn('typescript', input, options).replace(/^import .*$|^export const [^;]*;/gm, ''))(
    recorder([]),
  );
  return resources;
}

export const claim = (name, spec = '', metadata = '') =>
  `apiVersion: v1\nkind: PersistentVolumeClaim\nmetadata:\n  name: ${name}\n${metadata}spec:\n  accessModes: [ReadWriteOnce]\n${spec}`;

export const storageClass = (name, rest = '') =>
  `apiVersion: storage.k8s.io/v1\nkind: StorageClass\nmetadata:\n  name: ${name}\nprovisioner: p\n${rest}`;

export { documents } from '../support/storage';
