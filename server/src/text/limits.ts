/** Bounds on the input, far above what a large cluster's dump needs. Past one, a finding names it. */
export const LIMITS = {
  /** Characters in one file. */
  fileSize: 64 * 1024 * 1024,
  /** Characters in one document, or in one item of a List as kubectl prints it. */
  chunkSize: 8 * 1024 * 1024,
  /** Words, spaces and punctuation marks in the same. Each takes the parser about a hundred bytes. */
  chunkTokens: 1_000_000,
  /** Collections inside one another. */
  nesting: 200,
  /** Values that the aliases of one document stand for. */
  aliasExpansion: 100_000,
  /** The same, for all the files of one build. */
  aliasesInBuild: 1_000_000,
  resourcesInBuild: 30_000,
  /** Each time that a build enters a component counts, and each base once. */
  kustomizationsInBuild: 5000,
  kustomizationDepth: 100,
  /** Magnitude of the exponent in a quantity such as `1e9`. */
  quantityExponent: 1000,
  /** Characters in a quantity. */
  quantityLength: 1000,
  /** Pasted lines that are not YAML or JSON, such as those of `kubectl describe`. */
  printedLines: 100_000,
  /** Objects and Events in those lines. */
  printedObjects: 20_000,
  /** Characters that are read of one such line. */
  printedLineLength: 10_000,
  findingsPerFile: 10_000,
} as const;
