// Runs the YAML library, within Kubestow's limits.
import { Composer, Lexer, Parser, type CST, type Document } from 'yaml';
import { LIMITS } from '../text/limits';
import type { Problem } from './nodes';
import type { TokenWatcher } from './token-watcher';

// Scalars stay text, to be given their types as kubectl does.
const OPTIONS = { schema: 'failsafe', uniqueKeys: false, merge: false, prettyErrors: false } as const;

/** The document's ranges count from `offset`. */
export function compose(text: string, watcher: TokenWatcher, offset = 0): Document.Parsed | Problem | undefined {
  const parser = new Parser();
  parser.offset = offset;
  const tokens: CST.Token[] = [];
  for (const lexeme of new Lexer().lex(text)) {
    const start = parser.offset;
    watcher.see(lexeme, start);
    for (const token of parser.next(lexeme)) tokens.push(token);
    const isTooDeep = parser.stack.length > LIMITS.nesting;
    if (isTooDeep || watcher.count > LIMITS.chunkTokens) {
      const excess = isTooDeep
        ? `is nested more than ${LIMITS.nesting} levels deep`
        : `has more than ${LIMITS.chunkTokens} tokens`;
      return {
        kind: 'limit',
        message: `This document ${excess}, which is Kubestow's limit, so it is not checked.`,
        start,
        end: parser.offset,
      };
    }
  }
  tokens.push(...parser.end());
  // The library makes an Error of each fault, and a bad line can hold a hundred thousand. Their stacks would take seconds.
  const { stackTraceLimit } = Error;
  Error.stackTraceLimit = 0;
  try {
    const [document] = new Composer(OPTIONS).compose(tokens, true, offset + text.length);
    return document;
  } finally {
    Error.stackTraceLimit = stackTraceLimit;
  }
}
