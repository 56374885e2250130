// One server on 127.0.0.1 for every scenario's git repository, and for two tiny charts.
import { execFile, execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { createReadStream, existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { basename, join } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { promisify } from 'node:util';
import { CHART_VERSION } from '../scenarios/objects';

// The charts have the names and keys of real ones, so that Kubestow knows them with no Helm. They judge the controllers.
const CLASS_KEYS = { grafana: 'storageClassName', wordpress: 'storageClass' };

const claimTemplate = (classKey) => `{{- if .Values.persistence.enabled }}
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: {{ .Values.fullnameOverride }}
  annotations: {{ toJson (.Values.persistence.annotations | default dict) }}
spec:
  accessModes: [ReadWriteOnce]
  storageClassName: {{ .Values.persistence.${classKey} }}
  resources: { requests: { storage: {{ .Values.persistence.size }} } }
{{- end }}
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: {{ .Values.fullnameOverride }}
{{- if .Values.replicas }}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: {{ .Values.fullnameOverride }}
spec:
  replicas: {{ .Values.replicas }}
  selector: { matchLabels: { app: chart } }
  template:
    metadata: { labels: { app: chart } }
    spec:
      nodeName: node
      terminationGracePeriodSeconds: 0
      containers: [{ name: main, image: 'example.com/main:1' }]
      volumes: [{ name: data, persistentVolumeClaim: { claimName: {{ .Values.fullnameOverride }} } }]
{{- end }}
`;

function packCharts(folder, env) {
  for (const [name, classKey] of Object.entries(CLASS_KEYS)) {
    mkdirSync(join(folder, name, 'templates'), { recursive: true });
    writeFileSync(join(folder, name, 'Chart.yaml'), `apiVersion: v2\nname: ${name}\nversion: ${CHART_VERSION}\n`);
    writeFileSync(join(folder, name, 'templates', 'all.yaml'), claimTemplate(classKey));
    execFileSync('helm', ['package', name], { cwd: folder, env });
  }
  execFileSync('helm', ['repo', 'index', '.'], { cwd: folder, env });
}

async function answerWithGit(request, response, folder, env) {
  const { pathname, search } = new URL(request.url, 'http://127.0.0.1');
  const backend = spawn('git', ['http-backend'], {
    stdio: ['pipe', 'pipe', 'ignore'],
    env: {
      ...env,
      GIT_PROJECT_ROOT: folder,
      GIT_HTTP_EXPORT_ALL: '1',
      REQUEST_METHOD: request.method,
      PATH_INFO: pathname,
      QUERY_STRING: search.slice(1),
      CONTENT_TYPE: request.headers['content-type'],
      HTTP_CONTENT_ENCODING: request.headers['content-encoding'],
    },
  });
  // The program answers some requests without reading them.
  request.pipe(backend.stdin.on('error', () => undefined));
  const output = await buffer(backend.stdout);
  const end = output.indexOf('\r\n\r\n');
  const lines = output.subarray(0, end).toString().split('\r\n');
  const { Status = '200', ...headers } = Object.fromEntries(lines.map((line) => line.split(': ')));
  response.writeHead(parseInt(Status), headers).end(output.subarray(end + 4));
}

const importData = (text) => `data ${Buffer.byteLength(text)}\n${text}\n`;

export async function serveRepositories(folder, env) {
  const charts = join(folder, 'charts');
  packCharts(charts, env);
  const server = createServer((request, response) => {
    const chartFile = join(charts, basename(request.url));
    if (request.url.includes('.git/')) answerWithGit(request, response, folder, env).catch(() => response.destroy());
    else if (existsSync(chartFile)) createReadStream(chartFile).pipe(response);
    else response.writeHead(404).end();
  }).listen(0, '127.0.0.1');
  await once(server, 'listening');

  async function git(name, args, input = '') {
    const running = promisify(execFile)('git', [`--git-dir=${join(folder, `${name}.git`)}`, ...args], { env });
    running.child.stdin.on('error', () => undefined).end(input);
    return (await running).stdout.trim();
  }

  /** Makes `files` the whole tree of a new commit on main, and returns its hash. */
  async function commit(name, files) {
    const isFirst = !existsSync(join(folder, `${name}.git`));
    if (isFirst) await git(name, ['init', '--bare', '--template=', '--initial-branch=main']);
    const stream = [
      `commit refs/heads/main\nmark :1\ncommitter Test <test@example.com> now\n${importData('Edit')}`,
      isFirst ? '' : 'from refs/heads/main^0\ndeleteall\n',
      ...Object.entries(files).map(([path, text]) => `M 100644 inline ${path}\n${importData(text)}`),
      '\nget-mark :1\n',
    ];
    return git(name, ['fast-import', '--quiet', '--date-format=now'], stream.join(''));
  }

  function stop() {
    server.close();
    server.closeAllConnections();
  }
  return { url: `http://127.0.0.1:${server.address().port}`, commit, stop };
}
