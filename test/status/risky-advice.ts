// Finds steps that can cost data in a text, by its words, so that it also sees advice whose author did not think of the risk.

const HOLDER = String.raw`(?:(?:the|this|that|its|a|your|old|both|each) )+(?:claim|volume|object|PersistentVolume|PersistentVolumeClaim|PVC|PV|disk|snapshot|content|namespace|attachment|pair)s?\b(?!'s)`;

const RISKY_STEP = new RegExp(
  [
    String.raw`\b(?:delete|remove|recreate|re-create|replace|rebuild|format)(?: and (?:re)?create)? ${HOLDER}`,
    String.raw`\b(?:delete|recreate) (?:it|them)\b(?! when)`,
    String.raw`\bcreat(?:e|ing) (?:${HOLDER}|it) anew`,
    String.raw`\b(?:remove|clear|take|drop)\b[^.]{0,25}\b(?:finalizers?|uid|claimRef)\b`,
    String.raw`\brun (?:fsck|xfs_repair|mkfs)`,
    String.raw`\bmark it out of service`,
    String.raw`\bto finish the deletion`,
    String.raw`\b(?:set|change)\b[^.]{0,30}\bto (?:Delete|Recycle)\b`,
  ].join('|'),
  'gi',
);
/** A verb after one of these tells what a controller does, or what not to do. */
const NO_ADVICE =
  /\b(?:not|never|cannot|can|will|would|may|might|must|could|to|they|who|that|drivers|provisioners|under)\s$/i;
const LOSS =
  /lose|loses|loss|lost|destroy|erase|corrupt|overwrit|discard|cost|\bdelet(?:es|ed)\b|\bcan delete\b|keep the data|starts empty/i;
const SAFEGUARD = /Retain|snapshot|back(?: it |ed )?up|backup|copy|confirm/i;
const HARMLESS = /holds no data|so (?:its data|the disk) stays/i;

/** Each risky step in a text, and whether a warning precedes it and a safeguard is named. */
export function riskyStepsIn(markdown) {
  const text = markdown.replace(/[\\*`]/g, '').replace(/\s+/g, ' ');
  return [...text.matchAll(RISKY_STEP)].flatMap(({ index, 0: step }) => {
    const before = text.slice(0, index);
    if (NO_ADVICE.test(before) && !/\b(?:have|has|need|needs) to\s$|\byou must\s$/i.test(before)) return [];
    return { step, text, isGuarded: HARMLESS.test(before) || (LOSS.test(before) && SAFEGUARD.test(text)) };
  });
}

const RISKY_COMMAND = /^kubectl (?:delete|replace|taint)|finalizers|claimRef|"(?:Delete|Recycle)"/;

/** The same for the next steps of a report, each of which has to stand alone. */
export function riskyStepsOf({ troubled }) {
  return troubled
    .flatMap(({ problems }) => problems.flatMap(({ next }) => next))
    .flatMap(({ risk, text, command = '' }) => [
      ...riskyStepsIn(risk ? `Can lose data: ${risk} ${text}` : text),
      ...(risk || RISKY_COMMAND.test(command) ? [{ step: command, text, isGuarded: SAFEGUARD.test(risk ?? '') }] : []),
    ]);
}

export const unguarded = (steps) => [
  ...new Set(steps.filter(({ isGuarded }) => !isGuarded).map(({ step, text }) => `[${step}] ${text}`)),
];
