# Other kinds, with every sort of value that they add. No kubelet runs in the engine's tests, so nothing is awaited.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: web
  namespace: NAME
  annotations: {pulumi.com/skipAwait: "true"}
spec:
  replicas: 2
  selector: {matchLabels: {app: web}}
  strategy: {rollingUpdate: {maxSurge: 25%, maxUnavailable: 0}}
  template:
    metadata:
      labels: {app: web}
    spec:
      serviceAccountName: web
      securityContext: {supplementalGroups: [4, 1000]}
      containers:
        - name: web
          image: nginx:1.27 # pinned
          command: [sh, -c, 'echo "$(GREETING)" ${HOME}']
          ports: [{containerPort: 80, name: http}]
          envFrom: [{configMapRef: {name: settings}}]
          env:
            - name: TOKEN
              valueFrom: {secretKeyRef: {name: token, key: token}}
          livenessProbe: {exec: {command: ["true"]}}
          readinessProbe: {httpGet: {port: http}}
          resources: {limits: {cpu: 1, memory: 1Gi}, requests: {cpu: 0.5}}
          volumeMounts: [{name: files, mountPath: /files}]
      volumes:
        - name: files
          persistentVolumeClaim: {claimName: files}
        - name: scratch
          emptyDir: {}
---
apiVersion: v1
kind: Service
metadata:
  name: web
  namespace: NAME
  annotations: {pulumi.com/skipAwait: "true"}
spec:
  type: ClusterIP
  selector: {app: web}
  ports:
    - {name: http, port: 80, targetPort: http}
    - {name: admin, port: 81, targetPort: 8081}
---
apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: cache
  namespace: NAME
  annotations: {pulumi.com/skipAwait: "true"}
spec:
  serviceName: web
  selector: {matchLabels: {app: cache}}
  template:
    metadata:
      labels: {app: cache}
    spec:
      containers: [{name: cache, image: redis}]
  volumeClaimTemplates:
    - metadata: {name: data}
      spec:
        storageClassName: NAME-late
        accessModes: [ReadWriteOnce]
        resources: {requests: {storage: 1Gi}}
---
apiVersion: v1
kind: ConfigMap
metadata: {name: settings, namespace: NAME}
data:
  GREETING: hello
  alert.txt: |
    {{ $labels.volume }} is full
---
apiVersion: v1
kind: Secret
metadata: {name: token, namespace: NAME}
stringData: {token: not-a-real-token}
---
apiVersion: v1
kind: ServiceAccount
metadata: {name: web, namespace: NAME}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata: {name: web, namespace: NAME}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: reader}
subjects: [{kind: ServiceAccount, name: web, namespace: NAME}]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata: {name: reader, namespace: NAME}
rules: [{apiGroups: [""], resources: [persistentvolumeclaims], verbs: [get]}]
---
apiVersion: v1
kind: LimitRange
metadata: {name: sizes, namespace: NAME}
spec:
  limits: [{type: Container, default: {memory: 1Gi}}]
---
apiVersion: NAME.example.com/v1
kind: Backup
metadata: {name: nightly, namespace: NAME}
spec:
  ratio: 0.25
  bytes: 5000000000
  windows: [[1, 2], [3, 4]]
  targets: [{claim: files, quiesce: true}]
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: backups.NAME.example.com}
spec:
  group: NAME.example.com
  scope: Namespaced
  names: {kind: Backup, plural: backups}
  versions:
    - name: v1
      served: true
      storage: true
      schema:
        openAPIV3Schema:
          type: object
          properties:
            spec: {type: object, x-kubernetes-preserve-unknown-fields: true}
