// The backups that a database operator takes of the claims that it creates.
import { declarationOf } from '../../derive/declarations/declaration';
import type { Field } from '../../model/field';
import { fieldsAt, stepsTo } from '../../model/field-steps';
import { RELATED, typeOfResource } from '../../model/related-kinds';
import { relatedByName } from '../../workspace/keys';
import type { IndexKey } from '../../workspace/object-lookup';
import { allOf, backupBy, backupIf, isOn, notPaused, type Backup, type BackupSubject, type Need } from './backup';

const IF_ENABLED = 'if it is enabled';

const isSet = (field: Field): boolean => field.present && !field.empty;

/** A resource of its own that names the database. */
interface SeparateSchedule {
  readonly tool: string;
  readonly key: IndexKey;
  /** Both are given by their `spec`. */
  readonly needs: (schedule: Field, database: Field) => Need[];
}

/** What a Cluster must have for each method of backup. Without it, every backup fails. */
const CLOUD_NATIVE_PG_METHODS = new Map([
  ['barmanObjectStore', 'backup.barmanObjectStore'],
  ['volumeSnapshot', 'backup.volumeSnapshot'],
  ['plugin', 'plugins'],
]);

const cloudNativePg: SeparateSchedule = {
  tool: 'CloudNativePG',
  key: relatedByName(RELATED.cloudNativePg, (root) => [root.at('spec.cluster.name')]),
  needs(schedule, cluster) {
    const method = schedule.get('method');
    const path = CLOUD_NATIVE_PG_METHODS.get(method.present ? (method.string ?? '') : 'barmanObjectStore');
    const isSetUp = path === undefined ? undefined : cluster.at(path).present;
    return [notPaused(schedule.get('suspend')), [isSetUp, 'if the Cluster is set up for its method']];
  },
};

const mariaDb = (type: string): SeparateSchedule => ({
  tool: 'MariaDB',
  key: relatedByName(type, (root) => (isSet(root.at('spec.schedule.cron')) ? [root.at('spec.mariaDbRef.name')] : [])),
  needs: (backup) => [
    notPaused(backup.at('schedule.suspend')),
    [isSet(backup.get('databases')) ? undefined : true, 'but only of the databases that it lists'],
  ],
});

const SEPARATE_SCHEDULES: Readonly<Record<string, readonly SeparateSchedule[]>> = {
  'postgresql.cnpg.io/Cluster': [cloudNativePg],
  'k8s.mariadb.com/MariaDB': [mariaDb(RELATED.mariaDb), mariaDb(RELATED.mariaDbPhysical)],
};

/** A schedule in the database's own resource. */
interface OwnSchedule {
  /** It counts from `spec`, and `[]` stands for every item of a list. */
  readonly path: string;
  /** `entry` is the map that holds the schedule. */
  readonly needs?: (entry: Field, spec: Field) => Need[];
}

const pgBackRest: OwnSchedule = {
  path: 'backups.pgbackrest.repos.[].schedules',
  needs: (repository, spec) => [
    ...['shutdown', 'pause', 'standby.enabled'].map((path) => notPaused(spec.at(path))),
    [spec.at('backups.enabled').boolean !== false, IF_ENABLED],
    [repository.get('volume').present ? undefined : true, "but only to one of the database's own claims"],
  ],
};

const OWN_SCHEDULES: Readonly<Record<string, OwnSchedule>> = {
  'postgres-operator.crunchydata.com/PostgresCluster': pgBackRest,
  'pgv2.percona.com/PerconaPGCluster': pgBackRest,
  'acid.zalan.do/postgresql': {
    path: 'enableLogicalBackup',
    needs: (spec) => [[isOn(spec.get('enableLogicalBackup')), IF_ENABLED]],
  },
  'stackgres.io/SGCluster': { path: 'configurations.backups.[].cronSchedule' },
  'pxc.percona.com/PerconaXtraDBCluster': { path: 'backup.schedule.[].schedule' },
  'psmdb.percona.com/PerconaServerMongoDB': {
    path: 'backup.tasks.[].schedule',
    needs: (task, spec) => [[allOf([isOn(spec.at('backup.enabled')), isOn(task.get('enabled'))]), IF_ENABLED]],
  },
  'mysql.oracle.com/InnoDBCluster': {
    path: 'backupSchedules.[].schedule',
    needs: (schedule) => [[isOn(schedule.get('enabled')), IF_ENABLED]],
  },
};

/** The claims that are declared below these keys hold a proxy's state or the backups themselves. */
const OTHER_DATA = ['proxysql', 'backup', 'backups', 'backupProfiles'];

export function databaseBackups({ claim, namespace, lookup }: BackupSubject): Backup[] {
  const declaration = declarationOf(claim);
  if (!declaration || stepsTo(declaration.site).some((step) => OTHER_DATA.includes(String(step)))) return [];
  const { root, label } = declaration;
  const type = typeOfResource(root);
  const spec = root.get('spec');
  const own = OWN_SCHEDULES[type];
  if (own) {
    return fieldsAt(spec, own.path.split('.'))
      .filter(isSet)
      .flatMap((at) =>
        backupIf({ label: `the schedule of ${label}`, object: claim, at }, own.needs?.(at.parent ?? spec, spec) ?? []),
      );
  }
  return (SEPARATE_SCHEDULES[type] ?? []).flatMap(({ tool, key, needs }) =>
    lookup
      .findInCluster(key, `${namespace}/${root.at('metadata.name').string}`)
      .flatMap((schedule) => backupIf(backupBy(tool, schedule), needs(schedule.root.get('spec'), spec))),
  );
}
