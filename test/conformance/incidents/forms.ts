// The incidents in each of kubectl's forms. kubectl prints each kind once, and a scenario's part is cut out of that.

const TABLES = ['pvc', 'pv', 'storageclass', 'volumeattachment', 'pod', 'node'];
const DESCRIPTIONS = [...TABLES, 'csinode', 'statefulset'];

/** The commands whose outputs, in a row, make each form. */
export const FORMS = {
  descriptions: DESCRIPTIONS.map((kind) => `describe ${kind}`),
  'descriptions of claims and pods': ['describe pvc', 'describe pod'],
  tables: TABLES.map((kind) => `get ${kind}`),
  'wide tables': TABLES.map((kind) => `get ${kind} -o wide`),
  'get events': ['get events'],
  'wide events': ['get events -o wide'],
  events: ['events'],
  'tables and events': [...TABLES.map((kind) => `get ${kind}`), 'get events'],
};

/** What kubectl prints for each command, by the command. */
export async function printForms({ kubectl }) {
  const printed = {};
  for (const command of new Set(Object.values(FORMS).flat()))
    printed[command] = await kubectl([...command.split(' '), '--all-namespaces']);
  return printed;
}

/** A scenario has a namespace of its own name, and its other objects start with that name. */
function partOf(command, output, scenario) {
  if (command.startsWith('describe')) {
    const isOwn = new RegExp(
      `^(?:Namespace: +${scenario}$|Name: +${scenario}-| +Persistent Volume Name: +${scenario}-)`,
      'm',
    );
    return output
      .split(/^(?=Name: )/m)
      .filter((description) => isOwn.test(description))
      .join('');
  }
  const [header, ...rows] = output.trimEnd().split('\n');
  const isOwn = new RegExp(header.startsWith('NAMESPACE') ? `^${scenario} ` : `^(?:csi-\\w+ +)?${scenario}[-.]`);
  const own = rows.filter((row) => isOwn.test(row));
  return own.length > 0 ? `${[header, ...own].join('\n')}\n` : '';
}

/** A terminal session that shows one scenario in one form. */
export const sessionOf = (printed, form, scenario) =>
  FORMS[form].map((command) => `$ kubectl ${command}\n${partOf(command, printed[command], scenario)}`).join('');
