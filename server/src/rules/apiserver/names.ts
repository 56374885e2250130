// The forms that Kubernetes requires of names. Each test gives what is wrong, or undefined.

export type NameForm = (text: string) => string | undefined;

const overLength = (text: string, limit: number): string | undefined =>
  text.length > limit ? `it has ${text.length} characters, and the limit is ${limit}` : undefined;

function strayCharacter(text: string, stray: RegExp, allowed: string): string | undefined {
  const found = stray.exec(text)?.[0];
  return found === undefined ? undefined : `it has ${JSON.stringify(found)}, and only ${allowed} are allowed`;
}

const hasPlainEnds = (text: string): boolean => /^[A-Za-z0-9]/.test(text) && /[A-Za-z0-9]/.test(text.slice(-1));
function badEnds(text: string): string | undefined {
  if (text === '') return 'it is empty';
  return hasPlainEnds(text) ? undefined : 'it must start and end with a letter or digit';
}

export const dnsLabel: NameForm = (text) =>
  strayCharacter(text, /[^a-z0-9-]/u, 'lowercase letters, digits and "-"') ?? badEnds(text) ?? overLength(text, 63);

export const dnsSubdomain: NameForm = (text) =>
  strayCharacter(text, /[^a-z0-9.-]/u, 'lowercase letters, digits, "-" and "."') ??
  badEnds(text) ??
  (/[.-]\.|\.-/.test(text) ? 'each "." must stand between letters or digits' : overLength(text, 253));

export const labelValue: NameForm = (text) =>
  text === ''
    ? undefined
    : (strayCharacter(text, /[^\w.-]/u, 'letters, digits, "-", "_" and "."') ?? badEnds(text) ?? overLength(text, 63));

/** A name with an optional domain in front, such as `example.com/tier`. */
export const qualifiedName: NameForm = (text) => {
  const [first = '', second, third] = text.split('/', 3);
  if (third !== undefined) return 'it has more than one "/"';
  if (second === undefined) return first === '' ? 'it is empty' : labelValue(first);
  const domainFault = dnsSubdomain(first);
  const nameFault = second === '' ? 'it is empty' : labelValue(second);
  return domainFault ? `before the "/", ${domainFault}` : nameFault && `after the "/", ${nameFault}`;
};

export const qualifiedNameInAnyCase: NameForm = (text) => qualifiedName(text.toLowerCase());

export const driverName: NameForm = (text) => dnsSubdomain(text.toLowerCase()) ?? overLength(text, 63);
