// The backups that a database operator takes of the claims that it creates.
import type { Field } from '../../model/field';
import { fieldsAt } from '../../model/field-steps';
import { RELATED, typeOfResource } from '../../model/related-kinds';
import { relatedByName } from '../../workspace/keys';
import type { IndexKey } from '../../workspace/object-lookup';
import { backupBy, type Backup, type BackupSubject } from './backup';

/** A resource of its own that names the database. */
interface SeparateSchedule {
  readonly tool: string;
  readonly key: IndexKey;
  readonly schedule: string;
  readonly suspended: string;
}

const mariaDb = (type: string): SeparateSchedule => ({
  tool: 'MariaDB',
  key: relatedByName(type, (root) => [root.at('spec.mariaDbRef.name')]),
  schedule: 'spec.schedule.cron',
  suspended: 'spec.schedule.suspend',
});

const SEPARATE_SCHEDULES: Readonly<Record<string, readonly SeparateSchedule[]>> = {
  'postgresql.cnpg.io/Cluster': [
    {
      tool: 'CloudNativePG',
      key: relatedByName(RELATED.cloudNativePg, (root) => [root.at('spec.cluster.name')]),
      schedule: 'spec.schedule',
      suspended: 'spec.suspend',
    },
  ],
  'k8s.mariadb.com/MariaDB': [mariaDb(RELATED.mariaDb), mariaDb(RELATED.mariaDbPhysical)],
};

/** Where the database's own resource schedules backups. `[]` stands for every item of a list. */
const OWN_SCHEDULES: Readonly<Record<string, string>> = {
  'postgres-operator.crunchydata.com/PostgresCluster': 'spec.backups.pgbackrest.repos.[].schedules',
  'pgv2.percona.com/PerconaPGCluster': 'spec.backups.pgbackrest.repos.[].schedules',
  'acid.zalan.do/postgresql': 'spec.enableLogicalBackup',
  'stackgres.io/SGCluster': 'spec.configurations.backups.[].cronSchedule',
  'pxc.percona.com/PerconaXtraDBCluster': 'spec.backup.schedule.[].schedule',
  'psmdb.percona.com/PerconaServerMongoDB': 'spec.backup.tasks.[].schedule',
  'mysql.oracle.com/InnoDBCluster': 'spec.backupSchedules.[].schedule',
};

const isSwitchedOff = (field: Field | undefined): boolean =>
  field !== undefined && (field.get('enabled').boolean === false || isSwitchedOff(field.parent));

export function databaseBackups({ claim, namespace, lookup }: BackupSubject): Backup[] {
  if (!claim.declaredBy) return [];
  const { root, label } = claim.declaredBy;
  const type = typeOfResource(root);
  const path = OWN_SCHEDULES[type];
  const at =
    path && fieldsAt(root, path.split('.')).find((one) => !one.empty && one.boolean !== false && !isSwitchedOff(one));
  if (at) return [{ label: `the schedule of ${label}`, object: claim, at }];
  return (SEPARATE_SCHEDULES[type] ?? []).flatMap(({ tool, key, schedule, suspended }) =>
    lookup
      .findInCluster(key, `${namespace}/${root.at('metadata.name').string}`)
      .filter((backup) => backup.root.at(schedule).present && backup.root.at(suspended).boolean !== true)
      .map((backup) => backupBy(tool, backup)),
  );
}
