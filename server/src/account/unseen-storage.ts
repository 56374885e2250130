// Whether an owner whose chart or source is not at hand shows a sign of holding data.
// Most such owners are controllers that hold none, so only a sign lets their removal fail a plan.
import { fieldOf } from '../derive/declarations/compose';
import { valuesOf } from '../derive/declarations/releases';
import { rowForChart } from '../derive/declarations/rows';
import { rowsUnder } from '../derive/declarations/user-rows';
import type { BuiltRelease } from '../derive/helm/built-release';
import type { Field } from '../model/field';
import { quoted } from '../text/wording';
import type { Applied } from './applied';
import type { Deployment } from './deployment';

// Matches postgresql, redis-ha and my-gitea.
const STORE =
  /(?:^|-)(?:artifactory|cassandra|clickhouse|cockroachdb|consul|couchdb|database|db|elasticsearch|etcd|forgejo|ghost|gitea|gitlab|harbor|influxdb2?|jenkins|kafka|keydb|mariadb|minio|mongo(?:db)?|mssql|mysql|neo4j|nextcloud|nexus|opensearch|postgres(?:ql)?|qdrant|rabbitmq|redis|timescaledb|valkey|vault|wordpress|zookeeper)(?:-|$)/;

// Matches postgres-operator and redis-exporter, which only work with a store.
const HELPER =
  /(?:^|-)(?:agent|client|controller|crds?|csi|dashboards?|exporter|injector|operator|proxy|runners?|secrets|ui|webhook)(?:-|$)/;

const isStore = (name: string): boolean => STORE.test(name) && !HELPER.test(name);

/** Such as `server.persistence.enabled`, where no existing claim is named beside it. */
function persistenceSwitchIn(values: Field): Field | undefined {
  const isSwitchedOn = values.get('enabled').boolean === true && !values.get('existingClaim').string;
  if (/^persisten/i.test(values.name) && isSwitchedOn) return values.get('enabled');
  if (values.get('enabled').boolean === false) return undefined;
  return values.entries.map(persistenceSwitchIn).find(Boolean);
}

function signIn({ chart = '', written, chunk }: BuiltRelease, { workspace }: Deployment): string | undefined {
  const rows = rowsUnder(workspace.configurationOf(chunk.uri));
  // A row knows the defaults of its chart, so the account has its claims.
  if ((rowForChart(rows, chart, written.repository)?.chart ?? '*') !== '*') return undefined;
  const values = fieldOf(valuesOf(written.layers));
  const own = values.get('persistence');
  if (own.get('enabled').boolean === false || own.get('existingClaim').string) return undefined;
  const on = persistenceSwitchIn(values);
  if (on) return `Its values have ${on.path}: true`;
  return isStore(chart) ? `The chart ${quoted(chart)} is named after a program that keeps data` : undefined;
}

/** As a clause. Undefined if there is no sign. */
export function signOfStorage(owner: Applied, deployment: Deployment): string | undefined {
  const releases = deployment.buildsOf(owner).flatMap((build) => build.releases);
  if (releases.length === 0) return isStore(owner.name) ? 'It is named after a program that keeps data' : undefined;
  return releases
    .filter(({ state }) => state !== 'rendered')
    .map((release) => signIn(release, deployment))
    .find(Boolean);
}
