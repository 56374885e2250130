declare const KUBESTOW_VERSION: string | undefined;

/** The build writes in the version from package.json. */
export const VERSION: string = typeof KUBESTOW_VERSION === 'string' ? KUBESTOW_VERSION : 'unbuilt';
