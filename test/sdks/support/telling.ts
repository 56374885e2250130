// The recorded cases differ mostly in one string, and compiling each of them in seven languages takes minutes.
import { SourceFile } from '../../../server/src/model/source-file';

/** How strings are spelt is left to the awkward manifests. */
const formOf = ({ type, value }) => (type === 'scalar' ? `${value === null || typeof value} ${Boolean(value)}` : type);

function* formsIn(field, place) {
  yield `${place} ${field.children.length > 0 ? '' : formOf(field.node)}`;
  for (const child of field.children)
    yield* formsIn(child, `${place}.${field.shape?.kind === 'object' ? child.key : ''}`);
}

/** Those that hold a field, or a type of its value, that no earlier one has. With KUBESTOW_EFFORT, all. */
export function telling(texts) {
  const seen = new Set();
  return texts.filter((text) => {
    const { size } = seen;
    for (const { root, kind, apiVersion } of new SourceFile(text, { everything: true }).objects)
      for (const form of formsIn(root, `${apiVersion} ${kind}`)) seen.add(form);
    return seen.size > size || process.env.KUBESTOW_EFFORT !== undefined;
  });
}
