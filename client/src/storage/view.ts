// The Storage view in the side bar. The server makes its rows, and is asked only while the view can be seen.
import {
  commands,
  EventEmitter,
  ThemeColor,
  ThemeIcon,
  TreeItem,
  TreeItemCollapsibleState,
  window,
  type TreeDataProvider,
} from 'vscode';
import type { Grouping, RowIcon, StorageRow } from '../../../server/src/protocol';
import { BuiltStorage } from './built';
import type { Host } from '../host';

const VIEW = 'kubestow.storage';
const GROUPING_KEY = 'kubestow.storage.grouping';

const ICONS: Readonly<Record<RowIcon, readonly [name: string, colour?: string]>> = {
  cluster: ['server-environment'],
  namespace: ['symbol-namespace'],
  class: ['layers'],
  claim: ['database'],
  user: ['package'],
  build: ['tools'],
  safe: ['shield'],
  'at-risk': ['flame', 'list.warningForeground'],
  unknown: ['question'],
  backup: ['history'],
  warning: ['warning', 'problemsWarningIcon.foreground'],
  error: ['error', 'problemsErrorIcon.foreground'],
  'set-apart': ['archive'],
};

const STATES = {
  leaf: TreeItemCollapsibleState.None,
  closed: TreeItemCollapsibleState.Collapsed,
  open: TreeItemCollapsibleState.Expanded,
};

const GROUPINGS: readonly { label: string; description: string; grouping: Grouping }[] = [
  { label: 'Namespace', description: 'where the claims are', grouping: 'namespace' },
  { label: 'Class', description: 'what they request of each StorageClass', grouping: 'class' },
  { label: 'Risk', description: 'what goes with its app, and what is backed up', grouping: 'risk' },
];

interface Row extends StorageRow {
  /** The keys from the top of the tree down to this row. */
  readonly path: readonly string[];
}

class StorageTree implements TreeDataProvider<Row> {
  readonly changed = new EventEmitter<void>();
  readonly onDidChangeTreeData = this.changed.event;
  /** Each row's children as they were last shown. They stand in while an edit interrupts the server. */
  private readonly shown = new Map<string, Row[]>();

  constructor(private readonly host: Host) {}

  get grouping(): Grouping {
    return this.host.context.workspaceState.get(GROUPING_KEY, 'namespace');
  }

  async getChildren(parent?: Row): Promise<Row[]> {
    const path = parent?.path ?? [];
    const id = JSON.stringify(path);
    const answer = await this.host.request('kubestow/storageRows', { grouping: this.grouping, path });
    // With nothing to stand in, an empty list would say that there is no claim.
    if (!answer) return this.shown.get(id) ?? this.getChildren(parent);
    const rows = answer.map((row) => ({ ...row, path: [...path, row.key] }));
    this.shown.set(id, rows);
    return rows;
  }

  getTreeItem({ label, description, tooltip, icon, location, builds, state, path }: Row): TreeItem {
    const item = new TreeItem(label, STATES[state]);
    const [name, colour] = ICONS[icon];
    item.id = JSON.stringify(path);
    item.description = description;
    item.tooltip = tooltip;
    item.iconPath = new ThemeIcon(name, colour === undefined ? undefined : new ThemeColor(colour));
    item.contextValue = builds?.length ? 'built' : undefined;
    if (location) {
      const { uri, range } = this.host.client.protocol2CodeConverter.asLocation(location);
      item.command = { title: 'Open', command: 'vscode.open', arguments: [uri, { selection: range }] };
    }
    return item;
  }
}

export function registerStorageView(host: Host): void {
  const tree = new StorageTree(host);
  const view = window.createTreeView(VIEW, { treeDataProvider: tree, showCollapseAll: true });
  const built = new BuiltStorage(host);
  let isOutdated = false;
  const refreshIfSeen = (): void => {
    if (!isOutdated || !view.visible) return;
    isOutdated = false;
    tree.changed.fire();
  };

  host.command('showBuiltStorage', (subject?: unknown) => built.showFile(subject));
  host.command('showBuiltStorageOfRow', ({ label, builds }: Row) => built.show(label, { builds }));
  host.command('groupStorage', async () => {
    const choice = await window.showQuickPick(GROUPINGS, { placeHolder: "Group each cluster's claims by" });
    if (!choice) return;
    await host.context.workspaceState.update(GROUPING_KEY, choice.grouping);
    tree.changed.fire();
  });
  host.context.subscriptions.push(
    view,
    view.onDidChangeVisibility(refreshIfSeen),
    host.onNotification('kubestow/storageChanged', ({ hasStorage }) => {
      void commands.executeCommand('setContext', 'kubestow.workspaceHasStorage', hasStorage);
      isOutdated = true;
      refreshIfSeen();
      built.outdate();
    }),
  );
}
