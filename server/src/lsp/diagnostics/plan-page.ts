// The plan of the current edit, as Markdown for the editor's page.
import { escapeMarkdown, isInside, planMarkdown, type Plan } from '../../service';

/** The page is rendered anew at each pause in the typing, which a longer one would hold up. */
const MAX_LENGTH = 500_000;

const NO_PLAN = 'There is nothing to compare with. Open a Git repository, or choose a dump or a folder.';

/** `problems` say why there is no baseline, or only part of one. */
export function planPage(plan: Plan | undefined, problems: readonly string[], folders: readonly string[]): string {
  if (!plan)
    return ['## Storage plan', ...(problems.length > 0 ? problems : [NO_PLAN]).map(escapeMarkdown)].join('\n\n');
  const gaps = [...plan.gaps, ...problems.map((text) => ({ text }))];
  return planMarkdown(
    { ...plan, gaps },
    {
      nameOf(uri) {
        const folder = folders.find((one) => isInside(one, uri));
        return decodeURIComponent(uri.slice(folder === undefined ? uri.lastIndexOf('/') + 1 : folder.length + 1));
      },
      // VS Code decodes the arguments twice.
      linkTo: ({ uri, line }) =>
        `command:kubestow.openPlace?${encodeURIComponent(JSON.stringify([uri.replaceAll('%', '%25'), line]))}`,
      maxLength: MAX_LENGTH,
    },
  );
}
