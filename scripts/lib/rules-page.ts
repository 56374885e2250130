import { RULES_BY_GROUP, type Rule } from '../../server/src/service';

const INTRODUCTION = `# Rules

<!-- Written by \`npm run docs:rules\` from the rule files in server/src. -->

| Severity | Meaning |
| --- | --- |
| error | Kubernetes refuses it, in the targeted release |
| warning | It is accepted, but will not do what its author meant |
| info | Explains a state |
| hint | A guess |

Each rule shows its usual severity. [Configuration](configuration.md) says how to change one or silence it.`;

const entry = ({ code, severity, summary, description }: Rule): string =>
  `### ${code}\n\n**${severity}**: ${summary}\n\n${description}`;

export function rulesPage(): string {
  const groups = RULES_BY_GROUP.flatMap(({ title, rules }) => [`## ${title}`, ...rules.map(entry)]);
  return `${[INTRODUCTION, ...groups].join('\n\n')}\n`;
}
