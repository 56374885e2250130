// The two kinds of glob that Argo CD has.
import picomatch from 'picomatch';

export type Matcher = (path: string) => boolean;

/** Go matches any glob quickly, but the time of a regular expression multiplies with each star. */
const MAX_STARS = 6;
const OPTIONS = { dot: true, posix: true, noextglob: true, nonegate: true, fastpaths: false };

/** Braces around a single choice, such as `{app.yaml}`, which picomatch would take for plain text. */
const SINGLE_CHOICE = /\{([^{},]*)\}/g;

function matcherOf(glob: string, options: picomatch.PicomatchOptions): Matcher | undefined {
  const starsInChoices = glob.split(',').map((choice) => choice.match(/\*+/g)?.length ?? 0);
  if (glob.length > 1000 || Math.max(...starsInChoices) > MAX_STARS) return undefined;
  if (glob === '') return () => false;
  const matches = picomatch(glob.replace(SINGLE_CHOICE, '$1').replace(/[()|]/g, '\\$&'), { ...OPTIONS, ...options });
  return (path) => matches(path);
}

/** As `directory.include` is read, where a star also matches slashes. Undefined for a glob that is too intricate. */
export const fileMatcher = (glob: string): Matcher | undefined => matcherOf(glob, { bash: true, noglobstar: true });

/** As a git generator's `directories` are read, where a star stays within one folder's name. */
export const folderMatcher = (glob: string): Matcher | undefined =>
  matcherOf(glob, { noglobstar: true, nobrace: true });
