// Compares the path of one of our findings with the paths that the API server blames.

// The server spells some fields as its Go code does, and leaves some steps out.
const SERVER_SPELLINGS = [
  [/\.persistentdisk\b/, '.gcepersistentdisk'],
  [/\.resources\.storage$/, '.resources.requests.storage'],
  [/^spec\.template\.spec\.volumes\.name$/, 'spec.volumeclaimtemplates.metadata.name'],
];

function steps(path) {
  const dotted = path
    .toLowerCase()
    .replace(/\[\d+\]/g, '')
    .replace(/\[([^]*?)\](?=\.|$)/g, '.$1');
  return SERVER_SPELLINGS.reduce((text, [theirs, ours]) => text.replace(theirs, ours), dotted);
}

/** True if the paths are equal, or one lies inside the other: the server often names only the map or list. */
export function isSameField(ours, theirs) {
  const a = steps(ours);
  const b = steps(theirs);
  return a === b || a.startsWith(`${b}.`) || (a !== '' && b.startsWith(`${a}.`));
}
