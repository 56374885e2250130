// A fast typist who does not look at the suggestions, at the far end of a slow link.

/** Holds back all that the page sends to the extension host, as Remote SSH does, so that every answer comes late. */
export function delayAnswers(page, milliseconds) {
  return page.evaluate(`{
    const send = WebSocket.prototype.send;
    WebSocket.prototype.send = function (data) {
      setTimeout(() => send.call(this, data), ${milliseconds});
    };
  }`);
}

const indentOf = (line) => Math.max(0, line.search(/\S/));

/** Each key takes 30 to 70 ms, as `random` decides. */
export function typistIn({ keyboard }, random) {
  const paced = (stroke) => Promise.all([stroke, new Promise((resolve) => setTimeout(resolve, 30 + 40 * random()))]);
  const press = (key) => paced(keyboard.press(key));

  async function type(text) {
    for (const character of text) await paced(keyboard.type(character));
  }

  /** Types into an empty editor. Enter keeps the indentation of the line above, which Backspace and spaces correct. */
  async function typeDocument(text) {
    let column = 0;
    for (const line of text.trimEnd().split('\n')) {
      const indent = indentOf(line);
      for (; column > indent; column -= 2) await press('Backspace');
      await type(line.slice(column));
      await press('Enter');
      column = indent;
    }
  }

  return { press, type, typeDocument };
}
