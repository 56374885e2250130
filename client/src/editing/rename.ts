// Says what a rename costs and where it leaves the old name, while VS Code's preview waits for the user's consent.
import { window, workspace, type QuickPickItem } from 'vscode';
import type { RenameNotice } from '../../../server/src/protocol';
import { plainText, type Host } from '../host';

// VS Code cuts a notification off at 1,000 characters, the targets of its links included.
const MAX_MESSAGE_LENGTH = 900;
const SHOW_ALL = 'List the Places';

type Place = RenameNotice['left'][number];

export function registerRename(host: Host): void {
  const converter = host.client.protocol2CodeConverter;
  let places: readonly Place[] = [];

  const labelOf = ({ location: { uri, range } }: Place): string =>
    `${workspace.asRelativePath(converter.asUri(uri))}:${range.start.line + 1}`;

  const open = (place: Place | undefined): unknown =>
    place &&
    window.showTextDocument(converter.asUri(place.location.uri), {
      selection: converter.asRange(place.location.range),
    });

  async function pick(): Promise<void> {
    // In a picker, `$(name)` is an icon.
    const withoutIcons = (text: string): string => text.replaceAll('$(', '\\$(');
    const items = places.map((place): QuickPickItem & { place: Place } => ({
      label: withoutIcons(labelOf(place)),
      detail: withoutIcons(place.reason),
      place,
    }));
    await open((await window.showQuickPick(items, { title: 'What the rename does not follow' }))?.place);
  }

  function messageAbout(all: readonly Place[]): string {
    let message = `The rename does not follow ${all.length === 1 ? '1 place' : `${all.length} places`}.`;
    for (const [index, place] of all.entries()) {
      const link = `[${labelOf(place).replace(/[[\]]/g, '')}](command:kubestow.showRenamePlace?${index})`;
      const next = `${message} ${link}: ${plainText(place.reason)}`;
      if (next.length > MAX_MESSAGE_LENGTH) return `${message} And ${all.length - index} more.`;
      message = next;
    }
    return message;
  }

  async function show({ warnings, left }: RenameNotice): Promise<void> {
    places = left;
    // A notification is shown in full only if it has a button.
    for (const warning of warnings) void window.showWarningMessage(plainText(warning), 'OK');
    if (left.length > 0 && (await window.showWarningMessage(messageAbout(left), SHOW_ALL))) await pick();
  }

  host.command('showRenamePlace', (index: number) => open(places[index]));
  host.context.subscriptions.push(
    host.onNotification('kubestow/renameNotice', (notice) => {
      void show(notice);
    }),
  );
}
