// Workloads whose volumes, mounts and devices are wired at random, rightly about half of the time.

export function workloadMaker(random) {
  const chance = (share) => random() < share;
  const pick = (...choices) => choices[Math.floor(random() * choices.length)];
  const rarely = (usual, ...faults) => (chance(0.04) ? pick(...faults) : usual);
  const spec = { accessModes: ['ReadWriteOnce'], resources: { requests: { storage: '1Gi' } } };

  const source = () =>
    pick(
      {
        persistentVolumeClaim: rarely(
          { claimName: pick('x', 'y') },
          {},
          { claimname: 'x' },
          { claimName: 'app-b' },
          null,
        ),
      },
      { persistentVolumeClaim: { claimName: pick('x', 'z', 'app-a') } },
      { ephemeral: rarely({ volumeClaimTemplate: { spec } }, {}) },
      { emptyDir: rarely({}, null, { sizeLimit: '1GB' }, { sizeLimit: '-1' }, { sizeLimit: '1Gi' }) },
      { hostPath: rarely({ path: '/a' }, {}, { path: '/a/../b' }) },
      { nfs: rarely({ server: 'nas', path: '/a' }, { path: '/a' }, { server: 'nas', path: 'a' }) },
      { csi: rarely({ driver: 'csi.example.com' }, {}, { driver: 'a_b' }) },
      rarely({ configMap: { name: 'a' } }, {}, { configmap: { name: 'a' } }, { claimName: 'x' }),
    );

  function container(name, names) {
    const volume = () => rarely(pick(...names), 'missing', '', undefined);
    const mount = (_, index) => ({
      name: volume(),
      mountPath: rarely(`/${index}`, '/0', '/dev/0', '', undefined),
      ...(chance(0.2) && { subPath: rarely('a', '/a', '../a', '') }),
      ...(chance(0.1) && { subPathExpr: rarely('$(POD)', '/a', '') }),
    });
    const device = (_, index) => ({
      name: volume(),
      devicePath: rarely(`/dev/${index}`, '/dev/0', '/dev/../a', undefined),
    });
    return {
      name,
      image: 'app',
      volumeMounts: Array.from({ length: pick(0, 1, 1, 2, 3) }, mount),
      ...(chance(0.2) && { volumeDevices: Array.from({ length: pick(1, 1, 2) }, device) }),
    };
  }

  return () => {
    const kind = pick('Pod', 'Deployment', 'StatefulSet', 'CronJob');
    const own = ['a', 'b', 'c'].slice(0, pick(1, 2, 3));
    const templates = kind === 'StatefulSet' ? pick([], ['data'], ['a']) : [];
    const names = [...own, ...templates];
    const pod = {
      volumes: own.map((name) => ({
        name: rarely(name, 'a', 'A_b', undefined),
        ...source(),
        ...(chance(0.04) && source()),
      })),
      containers: [container('app', names)],
      ...(chance(0.2) && { initContainers: [container('init', names)] }),
    };
    const metadata = { name: 'app' };
    if (kind === 'Pod') return { apiVersion: 'v1', kind, metadata, spec: pod };
    if (kind === 'CronJob') {
      const jobTemplate = { spec: { template: { spec: { ...pod, restartPolicy: 'Never' } } } };
      return { apiVersion: 'batch/v1', kind, metadata, spec: { schedule: '@daily', jobTemplate } };
    }
    const labels = { app: 'app' };
    const volumeClaimTemplates =
      templates.length > 0 ? templates.map((name) => ({ metadata: { name }, spec })) : undefined;
    const template = { metadata: { labels }, spec: pod };
    return {
      apiVersion: 'apps/v1',
      kind,
      metadata,
      spec: { selector: { matchLabels: labels }, template, volumeClaimTemplates },
    };
  };
}
