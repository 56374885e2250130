import { declarationOf } from '../../derive/declarations/declaration';
import { replaceValue } from '../../model/edits';
import { templatesOf } from '../../model/objects';
import { quoted } from '../../text/wording';
import type { Check, Rule } from '../rule';

const claimTemplateNotMounted: Rule = {
  code: 'claim-template-not-mounted',
  severity: 'warning',
  summary: "An Elasticsearch node set's claim template is mounted nowhere.",
  description:
    'ECK mounts only the template called `elasticsearch-data`. Current releases refuse a node set that has only other, unmounted ones; earlier ones keep the data in the pod, where it is lost with it. Use that name, or add a `volumeMount` to the `podTemplate`.',
};

const DATA_TEMPLATE = 'elasticsearch-data';

export const elasticsearchTemplates: Check = {
  rules: [claimTemplateNotMounted],
  kinds: ['StatefulSet'],
  run(set, { report }) {
    const declaration = declarationOf(set);
    const nodeSet = declaration?.site.parent?.parent;
    if (!nodeSet || declaration.root.get('kind').string !== 'Elasticsearch' || set.root.partial) return;
    const templates = templatesOf(set);
    const mounts = nodeSet
      .at('podTemplate.spec.containers')
      .items.flatMap((container) => container.get('volumeMounts').items.map((mount) => mount.get('name').string));
    if (mounts.includes(undefined) || templates.some(({ name }) => name === undefined || name === DATA_TEMPLATE))
      return;
    for (const { name = '', root } of templates.filter((template) => !mounts.includes(template.name))) {
      const at = root.at('metadata.name');
      const fix = { title: `Change to ${DATA_TEMPLATE}`, warning: 'the node set then gets new, empty volumes' };
      report(claimTemplateNotMounted, {
        at,
        message: `No container mounts ${quoted(name)}, so it holds no data. ECK mounts only the template called ${DATA_TEMPLATE}: use that name, or add a volumeMount.`,
        fixes: () => (templates.length === 1 ? [{ ...fix, edits: replaceValue(set.chunk, at, DATA_TEMPLATE) }] : []),
      });
    }
  },
};
