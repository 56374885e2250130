import assert from 'node:assert/strict';
import { stringify } from 'yaml';
import { compareWith, filesBaseline, planOf, revisionBaseline, Service } from '../../server/src/service';
import { applyTextEdits } from '../support/fixtures';

export const ROOT = 'file:///project';
const asFiles = (files) => (typeof files === 'string' ? { 'app.yaml': files } : files);

export function projectOf(files) {
  const service = new Service();
  service.apply(
    Object.entries(asFiles(files)).map(([path, text]) => ({ uri: `${ROOT}/${path}`, text })),
    [ROOT],
  );
  return service;
}

function listed(baseline, workspace, options) {
  return [...compareWith(baseline, workspace, options)].flatMap(([uri, diagnostics]) =>
    diagnostics.map((found) => ({
      ...found,
      file: uri.slice(ROOT.length + 1),
      line: (workspace.sourceFile(uri) ?? baseline.workspace.sourceFile(uri)).lines
        .textOf(found.range.start.line)
        .trim(),
    })),
  );
}

function sides(before, after) {
  const { snapshot } = projectOf(after);
  const paths = Object.keys({ ...asFiles(before), ...asFiles(after) });
  const earlier = paths.map((path) => ({ uri: `${ROOT}/${path}`, text: asFiles(before)[path] }));
  return [revisionBaseline(snapshot, 'HEAD', earlier), snapshot];
}

const covering = (named) => (named.length > 0 ? (uri) => named.includes(uri.slice(ROOT.length + 1)) : undefined);

/** The findings of an edit from one revision to the next. Each is a text, or texts by path. */
export const since = (before, after, release = 34, named = []) =>
  listed(...sides(before, after), { release, covers: covering(named) });

export const plan = (before, after, named = []) =>
  planOf(...sides(before, after), { release: 34, covers: covering(named) });

export function against(dump, after, release = 34) {
  const { snapshot } = projectOf(after);
  const uri = 'file:///dumps/cluster.yaml';
  return listed(filesBaseline(snapshot, 'cluster.yaml', uri, [{ uri, text: dump }], [ROOT]), snapshot, { release });
}

export const summary = (findings) => findings.map(({ severity, code, line }) => `${severity} ${code} @ ${line}`);

/** The files after the quick fix of a finding. */
export function restored(finding, after) {
  const [fix] = finding.fixes();
  assert.ok(fix, `no fix for: ${finding.message}`);
  const files = { ...asFiles(after) };
  const path = fix.uri.slice(ROOT.length + 1);
  if (fix.edits.length > 0) files[path] = applyTextEdits(files[path], fix.edits);
  for (const { uri, text } of fix.creates ?? []) files[uri.slice(ROOT.length + 1)] = text;
  return typeof after === 'string' ? files['app.yaml'] : files;
}

export const yaml = (...objects) =>
  objects.map((object) => stringify(object, { aliasDuplicateObjects: false })).join('---\n');

export const claim = (name, { size = '5Gi', metadata, ...spec } = {}) => ({
  apiVersion: 'v1',
  kind: 'PersistentVolumeClaim',
  metadata: { name, ...metadata },
  spec: {
    accessModes: ['ReadWriteOnce'],
    storageClassName: 'block',
    resources: { requests: { storage: size } },
    ...spec,
  },
});

export const storageClass = (name, fields = {}) => ({
  apiVersion: 'storage.k8s.io/v1',
  kind: 'StorageClass',
  metadata: { name },
  provisioner: 'disk.example.com',
  ...fields,
});

export const volume = (name, spec = {}) => ({
  apiVersion: 'v1',
  kind: 'PersistentVolume',
  metadata: { name },
  spec: {
    accessModes: ['ReadWriteOnce'],
    capacity: { storage: '5Gi' },
    storageClassName: 'block',
    csi: { driver: 'disk.example.com', volumeHandle: name },
    ...spec,
  },
});

export const workload = (kind, name, { volumes, metadata, ...spec } = {}) => ({
  apiVersion: 'apps/v1',
  kind,
  metadata: { name, ...metadata },
  spec: {
    selector: { matchLabels: { app: 'a' } },
    template: { metadata: { labels: { app: 'a' } }, spec: { containers: [{ name: 'a', image: 'a' }], volumes } },
    ...spec,
  },
});

export const statefulSet = (name, templates, spec = {}) =>
  workload('StatefulSet', name, {
    serviceName: 'a',
    volumeClaimTemplates: templates.map(({ metadata, spec: claimSpec }) => ({ metadata, spec: claimSpec })),
    ...spec,
  });
