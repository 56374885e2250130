// The kubectl command in a shell prompt, which says what the output below it leaves out.
import { KIND_INFO } from '../../catalog/kinds';

export interface KubectlCommand {
  readonly namespace?: string;
  /** The one object that the command names, if it names one. */
  readonly kind?: string;
  readonly name?: string;
  /** Names or a selector choose the objects. */
  readonly isChoice: boolean;
  /** No choice and no pipe narrows the output. */
  readonly listsAll: boolean;
}

/** Matches `$ kubectl get pvc`, `dev@box:~/app$ k -n shop describe pod web` and `PS C:\> kubectl.exe events`. */
const COMMAND_LINE =
  /^(?:.{0,200}?[$#%>❯➜»λ✗)~] {0,3})?(?:sudo |microk8s[ .]|k3s )*(?:kubectl(?:\.exe)?|oc|k|kc) +(.*)/;
/** Matches `$`, `[root@box ~]#` and `dev@box:~/app$`. */
const PROMPT = /^(?:\[[^\]]{1,200}\] ?[$#%]|[\w.-]{1,64}@\S{1,200} ?[$#%]|[$❯➜])(?: |$)/;
const VERBS = ['get', 'describe', 'events'];
const FLAGS_WITH_VALUE = /^(?:-[nolL]|--(?:namespace|output|selector|field-selector|context|kubeconfig|sort-by|for))$/;
const NARROWING_FLAG = /^(?:-l|-f|--selector|--field-selector|--filename)/;

const KINDS_BY_RESOURCE = new Map([
  ...[...KIND_INFO.keys(), 'Node'].flatMap((kind) =>
    ['', 's', 'es'].map((ending) => [kind.toLowerCase() + ending, kind] as const),
  ),
  ...[...KIND_INFO.values()].flatMap(({ name, shortName }) => (shortName ? [[shortName, name] as const] : [])),
  ['po', 'Pod'],
  ['sts', 'StatefulSet'],
]);

/** The kind that kubectl means by a word such as `pvc`, `pods` or `storageclass.storage.k8s.io`. */
export const kindOfResource = (resource: string): string | undefined =>
  KINDS_BY_RESOURCE.get(resource.toLowerCase().split('.')[0] ?? '');

/** A prompt that runs any command, or none, ends the output above it. */
export const isPrompt = (line: string): boolean => PROMPT.test(line);

/** Undefined unless the line runs `kubectl get`, `describe` or `events`. */
export function readPrompt(line: string): KubectlCommand | undefined {
  const [command = '', ...pipes] = COMMAND_LINE.exec(line.trim())?.[1]?.split('|') ?? [];
  const words = command
    .replace(/ \d?[>;&#].*/, '')
    .trim()
    .split(/\s+/);
  const [verb = '', resource = '', ...names] = words.filter(
    (word, index) => !word.startsWith('-') && !FLAGS_WITH_VALUE.test(words[index - 1] ?? ''),
  );
  if (!VERBS.includes(verb)) return undefined;
  const [type = '', name = names.length === 1 ? names[0] : undefined] = resource.split('/');
  const isChoice = name !== undefined || names.length > 0 || words.some((word) => NARROWING_FLAG.test(word));
  return {
    namespace: /(?:^| )(?:-n[ =]?|--namespace[ =]) *([a-z\d][a-z\d-]{0,62})/.exec(command)?.[1],
    kind: kindOfResource(type),
    name,
    isChoice,
    listsAll: !isChoice && pipes.length === 0,
  };
}
