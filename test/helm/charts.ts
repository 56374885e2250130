// Small charts, and the resources that install them.
import { stringify } from 'yaml';

export const VALUES = `replicas: 2
persistence:
  enabled: true
  size: 1Gi
  storageClass: ""
  accessModes: [ReadWriteOnce]
`;

const HELPERS = `{{- define "wiki.class" -}}
{{- with .Values.persistence.storageClass }}storageClassName: {{ . | quote }}{{ end }}
{{- end }}
`;

export const CLAIM = `{{- if .Values.persistence.enabled }}
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: {{ .Release.Name }}-pages
spec:
  accessModes: {{ toJson .Values.persistence.accessModes }}
  {{ include "wiki.class" . }}
  resources:
    requests:
      storage: {{ .Values.persistence.size }}
{{- end }}
`;

export const SET = `apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: {{ .Release.Name }}
spec:
  replicas: {{ .Values.replicas }}
  selector: {matchLabels: {app: wiki}}
  template:
    metadata: {labels: {app: wiki}}
    spec:
      containers: [{name: wiki, image: wiki, volumeMounts: [{name: data, mountPath: /data}]}]
  volumeClaimTemplates:
    - metadata:
        name: data
      spec:
        accessModes: [ReadWriteOnce]
        resources:
          requests:
            storage: 2Gi
`;

/** Helm would take years to render it. */
export const ENDLESS =
  '{{ range until 99999 }}{{ range until 99999 }}{{ range until 99999 }}{{ end }}{{ end }}{{ end }}';

/** The files of a chart under `folder`. `files` add to them or replace them. */
export function chart(folder, files = {}, manifest = {}) {
  const all = {
    'Chart.yaml': stringify({ apiVersion: 'v2', name: 'wiki', version: '1.0.0', ...manifest }),
    'values.yaml': VALUES,
    'templates/_helpers.tpl': HELPERS,
    'templates/claim.yaml': CLAIM,
    ...files,
  };
  return Object.fromEntries(Object.entries(all).map(([path, text]) => [`${folder}/${path}`, text]));
}

export const LOCAL = { chart: 'charts/wiki', sourceRef: { kind: 'GitRepository', name: 'flux-system' } };

export const helmRelease = (values = {}, chartSpec = LOCAL, spec = {}) =>
  stringify({
    apiVersion: 'helm.toolkit.fluxcd.io/v2',
    kind: 'HelmRelease',
    metadata: { name: 'notes', namespace: 'shop' },
    spec: { chart: { spec: chartSpec }, values, ...spec },
  });

export const application = (source, name = 'notes') => ({
  apiVersion: 'argoproj.io/v1alpha1',
  kind: 'Application',
  metadata: { name, namespace: 'argocd', finalizers: ['resources-finalizer.argocd.argoproj.io'] },
  spec: { destination: { namespace: 'shop' }, source: { repoURL: 'https://git.example.com/apps', ...source } },
});
