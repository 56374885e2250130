// Messages of Kubernetes that stand alone, or inside an error of Helm, Flux or Argo CD, or in a log.
import { volumeNamedIn } from '../chain';
import { ERROR_MESSAGE, isExplainedError, isRefusal, subjectOfError } from '../error-messages';
import { SUB_PATH } from '../other-warnings';
import { CLASS_NAME } from './implied-objects';
import { kindReporting, unnamedAt, type PrintedEvent } from './event-rows';
import { implied, type PrintedIdentity, type PastedLine, type PrintedObject } from './printed-object';
import type { KubectlCommand } from './prompt';
import { unreadAt, type Reading, type UnreadLine } from './reading';
import { readLoneRow } from './table';

/** How the message of an Event starts, and the reason that comes with it. The first match counts. */
const EVENT_MESSAGES: readonly (readonly [RegExp, string])[] = [
  [/Multi-Attach error for volume|AttachVolume\.\w+ failed for volume/, 'FailedAttachVolume'],
  [
    /MountVolume\.\w+ failed|attacher\.MountDevice failed|Unable to (?:attach or )?mount volumes|[Mm]ount failed: exit status/,
    'FailedMount',
  ],
  [/driver name \S{1,100} not found in the list of registered CSI drivers/, 'FailedMount'],
  [SUB_PATH.pattern, 'Failed'],
  [/MapVolume\.\w+ failed for volume/, 'FailedMapVolume'],
  [
    /\d{1,6}\/\d{1,6} nodes are available|running PreBind plugin "VolumeBinding"|pod has unbound (?:immediate )?Persistent/,
    'FailedScheduling',
  ],
  [
    /\d{1,6} node\(s\) (?:had volume|had no available volume|exceed max volume|didn't (?:find available|match Pers))/,
    'FailedScheduling',
  ],
  [/persistentvolumeclaim "[^"]{1,253}" (?:not found|is being deleted)/, 'FailedScheduling'],
  [
    /[Ff]ailed to provision volume with StorageClass|storageclass\.storage\.k8s\.io "[^"]{1,253}" not found/,
    'ProvisioningFailed',
  ],
  [/error getting handle for DataSource|error generating accessibility requirements/, 'ProvisioningFailed'],
  [/persistentvolume \S{1,253} is still attached to node|[Ee]rror getting deleter volume plugin/, 'VolumeFailedDelete'],
  [/[Ww]aiting for a volume to be created/, 'ExternalProvisioning'],
  [/waiting for first consumer to be created/, 'WaitForFirstConsumer'],
  [
    /no persistent volumes available for this claim|volume "[^"]{1,253}" already bound to a different claim/,
    'FailedBinding',
  ],
  [/Cannot bind to requested volume|Cannot bind PersistentVolume "/, 'VolumeMismatch'],
  [/Bound claim has lost (?:its|reference to) PersistentVolume|Two claims are bound to the same volume/, 'ClaimLost'],
  [
    /resize volume "?\S{1,255} (?:by resizer \S{1,255} )?failed|error expanding volume|failed to expand pvc with|NodeExpandVolume failed/,
    'VolumeResizeFailed',
  ],
  [/Waiting for user to \(re-\)start a pod|Require file system resize of volume on node/, 'FileSystemResizeRequired'],
  [/didn't find a plugin capable of expanding|waiting for an external controller to expand/, 'ExternalExpanding'],
  [/[Cc]reate Claim \S{1,253} (?:for )?Pod /, 'FailedCreate'],
  [
    /Failed to (?:check and update snapshot|create snapshot|set default snapshot class)|Snapshot failed to bind|failed to take snapshot of the volume/,
    'SnapshotFailed',
  ],
];

/** Helm and Flux name the claims that they have waited for in vain, as in `PersistentVolumeClaim/shop/db status: 'InProgress'`. */
const UNBOUND_CLAIM =
  /PersistentVolumeClaim(?: is not bound: |\/)([a-z\d-]{1,63})\/([a-z\d.-]{1,253})(?: status: 'InProgress'| not ready|$)/g;
const KUBECTL_ERROR = /^\s*(?:error:|Error from server|Unable to connect|The connection to the server)/;
const FAILED_COMMAND = 'kubectl printed an error here, so the output may lack objects.';
/** A message that a terminal or a mount helper has spread over more lines than this loses the rest. */
const MAX_MESSAGE_LINES = 20;

/** Matches `Event(v1.ObjectReference{Kind:"Pod", Namespace:"shop", Name:"web-0"`, with which a controller logs an Event. */
const LOGGED_OBJECT = /ObjectReference\{Kind:"(\w+)", Namespace:"([\w-]*)", Name:"([\w.-]+)"/;

/** Messages that name no object are taken for one pod's if they name one volume, and for one claim's if they name one class. */
function ownerOf(reason: string, message: string, at: PastedLine): PrintedIdentity {
  const kind = kindReporting(reason, message);
  const shared = kind === 'Pod' ? volumeNamedIn(message) : CLASS_NAME.exec(message)?.[1];
  return { kind, uid: shared ? `${at.uri}:${shared}` : unnamedAt(at) };
}

function eventIn(text: string, at: PastedLine, namespace: string | undefined): PrintedEvent | undefined {
  for (const [pattern, reason] of EVENT_MESSAGES) {
    const start = text.search(pattern);
    if (start < 0) continue;
    const message = text.slice(start);
    const [, kind, own, name] = LOGGED_OBJECT.exec(text) ?? [];
    const regarding = kind ? { kind, namespace: own, name } : { ...ownerOf(reason, message, at), namespace };
    return { at, reason, message, regarding };
  }
  if (!isExplainedError(text)) return undefined;
  const subject = subjectOfError(text);
  return {
    at,
    reason: ERROR_MESSAGE,
    message: text,
    regarding: { uid: unnamedAt(at), ...subject, namespace: subject.namespace ?? namespace },
  };
}

/** Some Events are about storage though they are not on it: a deployer's failed upgrade, and a pod's failed resize. */
export function withStorageSubject(event: PrintedEvent): PrintedEvent {
  const { at, reason, message, regarding } = event;
  const unnamed = { namespace: regarding.namespace, uid: unnamedAt(at) };
  if (regarding.kind === 'Pod' && reason.endsWith('ResizeFailed'))
    return { ...event, regarding: { ...unnamed, kind: 'PersistentVolumeClaim' } };
  const subject = subjectOfError(message);
  // A controller's own failure to create a claim has a better explanation.
  if (!isRefusal(message) || ['FailedCreate', 'FailedBinding', ERROR_MESSAGE].includes(reason)) return event;
  return {
    ...event,
    reason: ERROR_MESSAGE,
    regarding: { ...unnamed, ...subject, namespace: subject.namespace ?? unnamed.namespace },
  };
}

function unboundClaimsIn(at: PastedLine): PrintedObject[] {
  return [...at.text.matchAll(UNBOUND_CLAIM)].map(([, namespace, name]) => ({
    kind: 'PersistentVolumeClaim',
    name,
    namespace,
    form: 'mention',
    at,
    fields: { status: { phase: implied('Pending', at) } },
  }));
}

/** A log in JSON or logfmt escapes the quotes and the line breaks of a message. */
const unescaped = (text: string): string =>
  text
    .trim()
    .replace(/\\{1,3}"/g, '"')
    .replaceAll('\\n', ' ');

/** Matches the start of a line that continues no message: `Error: …`, `E0102 …`, `2026-01-02…`, `* …`, `Phase:  Failed`. */
const NEW_MESSAGE = /^\s*(?:$|[Ee]rror\b|[EWI]\d{4} |\d{4}-\d\d|[*{$✗►]|time=|[A-Z][\w ]{0,30}:\s\s)/;

const INNER_ERROR = /^(?:[Mm]ount failed|attacher\.|driver name |error getting handle|error generating)/;

/** A wrapped line may hold the driver's or the mount helper's part of the message above it. */
const isInnerError = ({ reason, message }: PrintedEvent): boolean =>
  reason === ERROR_MESSAGE ? message.includes('rpc error') : INNER_ERROR.test(message);

/** Joins each line with those that continue it. */
function paragraphsOf(lines: readonly PastedLine[]): PastedLine[] {
  const paragraphs: PastedLine[][] = [];
  let hasMessage = false;
  for (const line of lines) {
    const last = paragraphs.at(-1) ?? [];
    const event = eventIn(line.text, line, undefined);
    const isOwn: boolean = event !== undefined && !isInnerError(event);
    const isOpen: boolean = Boolean(
      last[0]?.text && (hasMessage || /error|fail|invalid|forbidden/i.test(last[0].text)),
    );
    const continues: boolean = isOpen && !NEW_MESSAGE.test(line.text) && !(isOwn && hasMessage);
    if (continues && last.length < MAX_MESSAGE_LINES) last.push(line);
    else paragraphs.push([line]);
    hasMessage = event !== undefined || (continues && hasMessage);
  }
  return paragraphs.map((all) => ({
    ...(all[0] as PastedLine),
    text: all.map(({ text }) => unescaped(text)).join(' '),
  }));
}

export function readMessages(lines: readonly PastedLine[], command: KubectlCommand | undefined): Reading {
  const objects: PrintedObject[] = [];
  const prose: PastedLine[] = [];
  for (const line of lines) {
    const row = readLoneRow(line, command);
    if (row) objects.push(row);
    else prose.push(line);
  }
  const events: PrintedEvent[] = [];
  const unread: UnreadLine[] = [];
  for (const paragraph of paragraphsOf(prose)) {
    // Helm joins the errors of several objects with `&&`.
    const found = paragraph.text.split(' && ').flatMap((text) => eventIn(text, paragraph, command?.namespace) ?? []);
    events.push(...found);
    objects.push(...unboundClaimsIn(paragraph));
    if (found.length === 0 && KUBECTL_ERROR.test(paragraph.text)) unread.push(unreadAt(paragraph, FAILED_COMMAND));
  }
  return { objects, events, unread };
}
