// Keeps Enter and Tab from replacing a typed name with a suggestion.
//
// The list on the screen may be several keystrokes old, so no order of its items is safe. The keybindings in
// package.json decide in the editor itself, without a round trip, by the context key that this file sets.
import {
  commands,
  CompletionList,
  Range,
  window,
  workspace,
  type CompletionItem,
  type Disposable,
  type Position,
  type TextDocument,
} from 'vscode';
import type { Middleware } from 'vscode-languageclient';

/** `typed`: Enter and Tab keep the text. `choice`: they accept the selected item. `other`: the list is not ours. */
type Suggesting = 'typed' | 'choice' | 'other';

const setSuggesting = (value: Suggesting): Thenable<unknown> =>
  commands.executeCommand('setContext', 'kubestow.suggesting', value);

/** The text that an item would replace, up to the cursor. */
function textBefore(position: Position, { range }: CompletionItem, document: TextDocument): string {
  const start = range instanceof Range ? range.start : range?.inserting.start;
  return document.getText(new Range(start ?? position, position));
}

export class TypedTextGuard {
  /** The document whose latest list was of open-ended values, such as names. */
  private openEndedIn: TextDocument | undefined;

  readonly provideCompletionItem: Middleware['provideCompletionItem'] = async (
    document,
    position,
    context,
    token,
    next,
  ) => {
    const { version } = document;
    const list = await next(document, position, context, token);
    if (token.isCancellationRequested) return list;
    const first = list instanceof CompletionList ? list.items[0] : undefined;
    // The server marks just the open-ended lists as incomplete.
    const isOpenEnded = first !== undefined && list instanceof CompletionList && list.isIncomplete === true;
    this.openEndedIn = isOpenEnded ? document : undefined;
    if (!isOpenEnded) {
      void setSuggesting(first ? 'choice' : 'other');
      return list;
    }
    const typed = textBefore(position, first, document);
    const isUntouched = document.version === version && ['', '"', "'"].includes(typed);
    // The editor handles messages in order, so the key is set before the list shows.
    void setSuggesting(isUntouched ? 'choice' : 'typed');
    if (!isUntouched) return list;
    // With nothing typed, Enter takes the first item. The first letter must then close the list at once, as it does
    // when the list is complete and no item matches. The next letter asks for a new one.
    // A list that was asked for by hand would freeze instead, so package.json makes Ctrl+Space open an automatic one.
    for (const item of list.items) item.filterText = typed || ' ';
    return new CompletionList(list.items, false);
  };

  listen(): Disposable[] {
    return [
      // Typing takes back a choice that was made with the arrow keys.
      workspace.onDidChangeTextDocument(({ document }) => {
        if (document === this.openEndedIn) void setSuggesting('typed');
      }),
      window.onDidChangeActiveTextEditor(() => {
        this.openEndedIn = undefined;
        void setSuggesting('other');
      }),
    ];
  }
}
