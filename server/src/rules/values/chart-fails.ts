import type { Rule } from '../rule';

export const chartFails: Rule = {
  code: 'chart-fails',
  severity: 'warning',
  summary: 'Helm cannot render a chart.',
  description:
    "The message is Helm's own, and a plan cannot judge the release. It is an error where the chart does not parse or the values break its schema. It is a warning where a template fails, since that template may ask the cluster for an API or an object first. It is information where the release has values that are not in the files, as for a chart that nothing installs, and where the chart is for other releases of Kubernetes.",
};
